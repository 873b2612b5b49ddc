// Orders a function's code so that running the lanes with the lowest address first reconverges
// them.
#pragma once

#include <vector>

#include "program/instruction.hpp"

namespace warpsim {

// Afterwards every branch goes forwards, except for one at the very end of each loop. So lanes that
// skip ahead, leave a loop or start its next round early all wait for the others. `code` must end
// with an instruction that does not fall through.
std::vector<Instruction> lay_out_for_reconvergence(std::vector<Instruction> code);

}  // namespace warpsim
