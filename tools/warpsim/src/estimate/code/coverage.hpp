// Which basic blocks of the PTX a stretch of machine code does the work of. ptxas merges blocks,
// unrolls loops and moves single instructions, and labels each instruction with its PTX line.
#pragma once

#include "code/stretches.hpp"

namespace warpsim {

struct Covered {
    u32 block = 0;
    u32 copies = 1;              // More than 1 in an unrolled loop.
    bool is_whole_loop = false;  // ptxas has unrolled all of its iterations into the stretch.
    u32 weight = 0;              // The block's lines that have machine code in the stretch.
};

// For each stretch.
std::vector<std::vector<Covered>> find_coverage(const std::vector<Stretch>& stretches,
                                                const std::vector<MachineInstruction>& code,
                                                const PtxOutline& outline, const Gpu& gpu);

}  // namespace warpsim
