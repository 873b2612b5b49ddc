// Copies, packing and unpacking, and the conversion of addresses between state spaces.
#include "isa/vectorised.hpp"
#include "memory/addresses.hpp"
#include "program/function_builder.hpp"

namespace warpsim {
namespace {

using Op = const Instruction&;
using In = const Arguments&;

void copy_input(Decoder& d) {
    d.op.role = Role::copy;
    d.use([](Op, In in) { return in[0]; });
    if (d.type() == Type::pred) {
        d.prefer([](Step& step) { set_predicate(step, step.op->out[0], *input<u32>(step, 0)); },
                 {1, 1});
    } else {
        by_width(d, [&]<class W>(W) { vectorise<W, W>(d, [](W value) { return value; }); });
    }
}

u64 pack(Op op, In in) {
    const std::size_t bits = bits_of(op.type) / op.in.size();
    u64 packed = 0;
    for (std::size_t index = 0; index < op.in.size(); ++index) {
        packed |= (in[index] & low_bits(bits)) << (index * bits);
    }
    return packed;
}

void unpack(Step& step) {
    const Instruction& op = *step.op;
    const std::size_t bits = bits_of(op.type) / op.out.size();
    const Lanes<u64> packed = read_any(step, op.in[0]);
    for (std::size_t index = 0; index < op.out.size(); ++index) {
        Lanes<u64> piece;
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            piece[lane] = packed[lane] >> (index * bits) & low_bits(bits);
        }
        write_any(step, op.out[index], piece);
    }
}

void decode_move(Decoder& d) {
    d.output(0);
    d.input(1, d.operand(1).items.size() > 1 ? Type::b32 : d.type());
    if (d.op.out.size() > 1) {
        d.op.role = Role::copy;
        d.op.run = unpack;
        d.op.cost = 3;
    } else if (d.op.in.size() > 1) {
        d.op.role = Role::pack;
        d.use(pack);
        if (d.type() == Type::b64) {
            vectorise<u64, u32, u32>(d, [](u64 low, u64 high) { return high << 32 | low; });
        }
    } else {
        copy_input(d);
    }
}

// Shared addresses are the only ones that differ from their generic form.
void decode_address_conversion(Decoder& d) {
    const bool from_generic = d.take("to");
    const auto space = d.take_space();
    d.operands(1);
    copy_input(d);
    if (space != StateSpace::shared) return;
    if (from_generic) {
        d.use([](Op, In in) { return in[0] & low_bits(32); });
        vectorise<u64, u64>(d, [](u64 generic) { return generic & low_bits(32); });
    } else {
        d.use([](Op, In in) { return address::shared_window + (in[0] & low_bits(32)); });
        vectorise<u64, u64>(
            d, [](u64 shared) { return address::shared_window + (shared & low_bits(32)); });
    }
}

u64 is_in_space(Op op, In in) {
    const bool shared = address::is_shared(in[0]);
    const bool local = address::Local::holds(in[0]);
    if (op.space == StateSpace::shared) return shared ? 1 : 0;
    if (op.space == StateSpace::local) return local ? 1 : 0;
    return op.space == StateSpace::global && !shared && !local ? 1 : 0;
}

}  // namespace

Instruction address_in_frame(Reg result, FrameObject object) {
    Instruction op;
    op.out = {result};
    op.kind = InstructionKind::move;
    op.frame_object = object;
    op.synthetic = true;
    op.run = [](Step& step) {
        const auto [offset, bytes] = step.op->frame_object;
        const address::Local local{u64{step.frame->stack_base} + offset, bytes};
        write_same(step, step.op->out[0], local.base());
    };
    return op;
}

bool decode_movement(Decoder& d) {
    if (d.opcode == "mov") {
        decode_move(d);
    } else if (d.opcode == "cvta") {
        decode_address_conversion(d);
    } else if (d.opcode == "isspacep") {
        d.op.space = d.take_space().value_or(StateSpace::generic);
        d.output(0);
        d.input(1, Type::uint64);
        d.use(is_in_space);
    } else if (const auto pointer = d.builder.local_object(d.syntax)) {
        d.output(0);
        d.op.in = {*pointer};
        copy_input(d);
        d.op.kind = InstructionKind::integer;  // It is an add in the PTX.
        return true;
    } else {
        return false;
    }
    d.op.kind = InstructionKind::move;
    return true;
}

}  // namespace warpsim
