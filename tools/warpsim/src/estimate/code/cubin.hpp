// A kernel's machine code (SASS) for one GPU, from ptxas, with the PTX line of each instruction.
#pragma once

#include <vector>

#include "simulator/estimator.hpp"

namespace warpsim {

struct EncodedInstruction {
    u64 low = 0;
    u64 high = 0;
    u32 ptx_line = 0;
};

// It includes the functions that the kernel calls.
struct AssembledKernel {
    std::vector<EncodedInstruction> code;
    unsigned registers = 0;
    unsigned spill_bytes = 0;
};

// `architecture` is 90 for sm_90. Throws EstimateError.
AssembledKernel assemble(const EstimatedKernel& kernel, int architecture);

}  // namespace warpsim
