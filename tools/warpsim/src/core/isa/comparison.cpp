// Comparisons and selections.
#include <cmath>

#include "isa/real.hpp"
#include "isa/vectorised.hpp"

namespace warpsim {
namespace {

using Op = const Instruction&;
using In = const Arguments&;

using enum Comparison::Outcome;

u32 take_outcomes(Decoder& d) {
    if (const auto choice = d.take_one_of({"lo", "ls", "hi", "hs"})) {
        return std::array<int, 4>{less, less | equal, greater, greater | equal}.at(*choice);
    }
    return 1 + d.require_one_of({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ",
                                 "leu", "gtu", "neu", "geu"});
}

// Of one half of packed operands, before the logic.
bool holds(Op op, In in, unsigned half) {
    const auto at = [&](unsigned index) -> Real {
        const Type type = op.source_type;
        if (is_float(type)) return real_from_bits(type, in[index] >> (16 * half), op.flush);
        const u64 value = extend(type, in[index]);
        return is_signed(type) ? static_cast<Real>(static_cast<s64>(value))
                               : static_cast<Real>(value);
    };
    const Real a = at(0);
    const Real b = at(1);
    if (std::isunordered(a, b)) return (op.comparison.outcomes & unordered) != 0;
    if (a == b) return (op.comparison.outcomes & equal) != 0;
    return (op.comparison.outcomes & (a < b ? less : greater)) != 0;
}

u64 combined(Op op, bool result, u64 other) {
    const u64 own = result ? 1 : 0;
    return std::array{own, own & other, own | other, own ^ other}.at(index_of(op.comparison.logic));
}

u64 set_value(Op op, In in) {
    const u64 truth = is_float(op.type) ? bits_from_real(op.type, 1, Rounding::nearest) : ~u64{0};
    const u64 low = truth * combined(op, holds(op, in, 0), in[2]);
    if (!is_packed(op.source_type)) return low;
    return (low & 0xFFFF) | truth * combined(op, holds(op, in, 1), in[2]) << 16;
}

template <class T>
void compare_lanes(Step& step) {
    const Word<T>* a = input<Word<T>>(step, 0);
    const Word<T>* b = input<Word<T>>(step, 1);
    const u32 outcomes = step.op->comparison.outcomes;
    const LaneMask below =
        lanes_where([&](unsigned lane) { return from_word<T>(a[lane]) < from_word<T>(b[lane]); });
    const LaneMask same =
        lanes_where([&](unsigned lane) { return from_word<T>(a[lane]) == from_word<T>(b[lane]); });
    LaneMask above = ~(below | same);
    if constexpr (std::is_floating_point_v<T>) {
        above = lanes_where(
            [&](unsigned lane) { return from_word<T>(a[lane]) > from_word<T>(b[lane]); });
    }
    const auto when = [&](u32 outcome, LaneMask lanes) {
        return (outcomes & outcome) != 0 ? lanes : 0;
    };
    set_predicate(step, step.op->out[0],
                  when(less, below) | when(equal, same) | when(greater, above) |
                      when(unordered, ~(below | same | above)));
}

void decode_test(Decoder& d) {
    d.op.comparison.outcomes = take_outcomes(d);
    const auto logic = d.take_one_of({"and", "or", "xor"});
    d.op.flush = d.take("ftz");
    d.output(0);
    d.input(1, d.op.source_type);
    d.input(2, d.op.source_type);
    if (logic) {
        d.op.comparison.logic = static_cast<Comparison::Logic>(*logic + 1);
        d.input(3, Type::pred);
    }
    if (d.opcode == "set") {
        d.use(set_value, 40);
        return;
    }
    d.op.scalar[1] = [](Op op, In in) {
        return combined(op, is_packed(op.type) ? holds(op, in, 1) : !holds(op, in, 0), in[2]);
    };
    d.use([](Op op, In in) { return combined(op, holds(op, in, 0), in[2]); }, 40);
    const auto speed_up = [&]<class T>(T) {
        d.prefer(compare_lanes<T>, {1, sizeof(T), sizeof(T)});
    };
    if (d.op.flush) return;
    by_integer_type(d, speed_up);
    by_float_type(d, speed_up);
    if (d.type() == Type::int16) speed_up(s16{});
    if (d.type() == Type::uint16 || d.type() == Type::b16) speed_up(u16{});
}

template <class W>
void select_lanes(Step& step) {
    const W* a = input<W>(step, 0);
    const W* b = input<W>(step, 1);
    const LaneMask chosen = *input<u32>(step, 2);
    Lanes<W> results;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        const W take = has_lane(chosen, lane) ? ~W{0} : 0;
        results[lane] = (a[lane] & take) | (b[lane] & ~take);
    }
    commit(step, step.op->out[0], results);
}

}  // namespace

bool decode_comparison(Decoder& d) {
    if (d.opcode == "setp" || d.opcode == "set") {
        d.op.kind = InstructionKind::compare;
        decode_test(d);
    } else if (d.opcode == "selp") {
        d.op.kind = InstructionKind::select;
        d.operands(2);
        d.input(3, Type::pred);
        d.op.role = Role::select;
        by_width(d, [&]<class W>(W) {
            d.prefer(select_lanes<W>, {sizeof(W), sizeof(W), sizeof(W), 1});
        });
    } else if (d.opcode == "slct") {
        d.op.kind = InstructionKind::select;
        d.op.flush = d.take("ftz");
        d.op.comparison.outcomes = greater | equal;
        d.operands(2);
        d.input(3, d.type(1));
        d.use([](Op op, In in) { return holds(op, {in[2], 0}, 0) ? in[0] : in[1]; }, 40);
    } else {
        return false;
    }
    return true;
}

}  // namespace warpsim
