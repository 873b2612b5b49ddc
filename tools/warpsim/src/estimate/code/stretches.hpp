// Cuts machine code into straight stretches, each of which a warp runs from its start to its end.
#pragma once

#include "code/ptx_outline.hpp"
#include "code/sass.hpp"

namespace warpsim {

// One PTX instruction, such as a division, can become machine code with branches and calls of its
// own. A stretch takes the usual way through those, and ends only at the program's own branches.
struct Stretch {
    struct Entry {
        u32 index = 0;  // In the code.
        u32 ptx_line = 0;
        bool jumps = false;  // The next entry does not follow it in the code.
    };
    std::vector<Entry> entries;
    u32 falls_to = none;  // The stretch that follows it in the code, if a warp can go on there.
    u32 jumps_to = none;
};

// The kernel's first stretch comes first.
std::vector<Stretch> find_stretches(const std::vector<MachineInstruction>& code,
                                    const PtxOutline& outline);

}  // namespace warpsim
