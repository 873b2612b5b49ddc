// What building a function needs from the decoders. isa/ implements it, on top of this folder.
#pragma once

#include "program/instruction.hpp"
#include "ptx/syntax.hpp"

namespace warpsim {

class FunctionBuilder;

struct InstructionSet {
    // Throws ptx::Error.
    void (*decode)(FunctionBuilder& builder, const ptx::Instruction& syntax, Instruction& op);

    // Instructions that the builder adds.
    Instruction (*unsupported)(const Instruction& guarded_like, std::string problem);
    Instruction (*special_register)(std::string_view name);
    Instruction (*negation)(Reg result, Reg predicate);
    Instruction (*address_in_frame)(Reg result, FrameObject object);
};

}  // namespace warpsim
