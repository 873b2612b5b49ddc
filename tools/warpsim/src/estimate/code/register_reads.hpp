// How long an instruction needs the register file. It has a bank of even registers and one of odd
// ones, and each delivers one register to a warp in a cycle.
#pragma once

#include "code/opcodes.hpp"

namespace warpsim {

constexpr std::size_t register_banks = 2;

// `before` is the instruction before it, which can keep its operands for reuse.
std::array<u8, register_banks> register_reads(const EncodedInstruction& bits,
                                              const EncodedInstruction& before);

}  // namespace warpsim
