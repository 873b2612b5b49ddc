// A module's machine code (SASS) for one GPU, from ptxas, with the PTX line of each instruction.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/lanes.hpp"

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

// By symbol. `architecture` is 90 for sm_90. Throws EstimateError.
std::map<std::string, AssembledKernel, std::less<>> assemble(std::string_view ptx,
                                                             int architecture, unsigned register_limit);

}  // namespace warpsim
