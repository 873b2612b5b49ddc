// Turns a warp's path through the PTX into the machine code that a GPU would run for it.
#pragma once

#include "code/machine_code.hpp"
#include "sample/trace.hpp"

namespace warpsim {

struct WarpProgram {
    const WarpTrace* trace = nullptr;
    std::vector<u32> stretches;
    std::vector<u32> requests;  // For each burst that binds one, in turn: its index, or `none`.
};

struct BlockProgram {
    std::vector<WarpProgram> warps;
    double instructions = 0;
    u32 copy = 0;  // A block can stand for others too, which get addresses of their own.
};

BlockProgram lower(const BlockTrace& block, const MachineCode& code);

}  // namespace warpsim
