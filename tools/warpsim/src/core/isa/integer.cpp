// Integer arithmetic.
#include <algorithm>
#include <functional>
#include <limits>

#include "isa/vectorised.hpp"
#include "program/function_builder.hpp"

namespace warpsim {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;
using Op = const Instruction&;
using In = const Arguments&;

Wide value_of(Type type, u64 bits) {
    return is_signed(type) ? Wide{static_cast<s64>(extend(type, bits))} : Wide{extend(type, bits)};
}

u64 fit(Op op, Wide value) {
    if (!op.saturate) return value;
    return std::clamp<Wide>(value, std::numeric_limits<s32>::min(),
                            std::numeric_limits<s32>::max());
}

// The part of in[0] * in[1] that the instruction asks for.
u64 product(Op op, In in) {
    const bool narrow = op.product.is_24_bit;
    const auto factor = [&](u64 bits) {
        return static_cast<UnsignedWide>(narrow ? value_of(op.type, bits << 8) >> 8
                                                : value_of(op.type, bits));
    };
    const UnsignedWide whole = factor(in[0]) * factor(in[1]);
    if (op.product.part != Product::Part::high) return whole;
    return whole >> (narrow ? 16 : bits_of(op.type));
}

// The last input is the carry. Bit `bits_of(type)` of the result is the next carry, or borrow.
template <char operation>
UnsignedWide with_carry(Op op, In in) {
    const u64 mask = low_bits(bits_of(op.type));
    const UnsignedWide carry = in[op.in.size() - 1];
    if constexpr (operation == '*') return carry + (product(op, in) & mask) + (in[2] & mask);
    if constexpr (operation == '+') return carry + (in[0] & mask) + (in[1] & mask);
    return UnsignedWide{in[0] & mask} - (in[1] & mask) - carry;
}

template <char operation>
bool decode_carrying(Decoder& d) {
    const bool reads = d.opcode.ends_with('c');
    const bool writes = d.take("cc");
    if (!reads && !writes) return false;
    d.op.in.push_back(reads ? d.builder.carry_flag() : d.builder.constant(0, Type::uint32));
    if (writes) d.op.out.push_back(d.builder.carry_flag());
    d.op.scalar[1] = [](Op op, In in) -> u64 {
        return with_carry<operation>(op, in) >> bits_of(op.type) & 1;
    };
    d.use([](Op op, In in) -> u64 { return with_carry<operation>(op, in); });
    return true;
}

template <char sign, class Operation>
void decode_sum(Decoder& d) {
    d.op.kind = InstructionKind::integer;
    d.operands(2);
    if (decode_carrying<sign>(d)) return;
    d.op.saturate = d.take("sat");
    d.use([](Op op, In in) {
        return fit(op, Operation{}(value_of(op.type, in[0]), value_of(op.type, in[1])));
    });
    if (!d.op.saturate) by_width(d, [&]<class T>(T) { vectorise<T, T, T>(d, Operation{}); });
}

void decode_product(Decoder& d, bool adds) {
    d.op.kind = InstructionKind::integer_multiply;
    d.op.product = {d.require<Product::Part>({"lo", "hi", "wide"}), d.opcode.ends_with("24")};
    const bool widens = d.op.product.part == Product::Part::wide;
    d.operands(2);
    if (adds) d.input(3, widens && size_of(d.type()) == 4 ? Type::uint64 : d.type());
    if (adds && decode_carrying<'*'>(d)) return;
    d.op.saturate = d.take("sat");
    d.use([](Op op, In in) {
        if (!op.saturate) return product(op, in) + in[2];
        return fit(op, value_of(op.type, product(op, in)) + value_of(op.type, in[2]));
    });
    if (d.op.product.is_24_bit) return;
    if (d.op.product.part == Product::Part::low) {
        by_width(d, [&]<class T>(T) {
            vectorise<T, T, T>(d, std::multiplies{});
            vectorise<T, T, T, T>(d, [](T a, T b, T c) { return a * b + c; });
        });
    } else if (widens && d.type() == Type::int32) {
        vectorise<s64, s32, s32>(d, [](s64 a, s64 b) { return a * b; });
        vectorise<u64, s32, s32, u64>(d, [](s64 a, s64 b, u64 c) { return c + a * b; });
    } else if (widens && d.type() == Type::uint32) {
        vectorise<u64, u32, u32>(d, [](u64 a, u64 b) { return a * b; });
        vectorise<u64, u32, u32, u64>(d, [](u64 a, u64 b, u64 c) { return c + a * b; });
    }
}

// PTX leaves division by zero to the machine. An H100 gives all ones, for the remainder too.
template <bool remainder>
u64 divide(Op op, In in) {
    const u64 a = extend(op.type, in[0]);
    const u64 b = extend(op.type, in[1]);
    if (b == 0) return ~u64{0};
    if (!is_signed(op.type)) return remainder ? a % b : a / b;
    if (b == ~u64{0}) return remainder ? 0 : 0 - a;
    return remainder ? static_cast<s64>(a) % static_cast<s64>(b)
                     : static_cast<s64>(a) / static_cast<s64>(b);
}

template <class Before>
void decode_extreme(Decoder& d) {
    d.op.kind = InstructionKind::integer;
    d.operands(2);
    d.use([](Op op, In in) {
        return Before{}(value_of(op.type, in[0]), value_of(op.type, in[1])) ? in[0] : in[1];
    });
    by_integer_type(d, [&]<class T>(T) {
        vectorise<T, T, T>(d, [](T a, T b) { return Before{}(a, b) ? a : b; });
    });
}

// dp4a, and dp2a, which uses the low or the high two bytes of in[1].
template <unsigned terms>
u64 dot_product(Op op, In in) {
    const auto element = [](Type type, u64 word, unsigned index, unsigned bits) {
        return static_cast<u64>(value_of(type, word << (32 - bits * (index + 1))) >> (32 - bits));
    };
    const unsigned first_byte = op.product.part == Product::Part::high ? 2 : 0;
    u64 sum = in[2];
    for (unsigned term = 0; term < terms; ++term) {
        sum += element(op.type, in[0], term, 32 / terms) *
               element(op.source_type, in[1], first_byte + term, 8);
    }
    return sum;
}

u64 absolute(Wide value) { return value < 0 ? -value : value; }

}  // namespace

bool decode_integer(Decoder& d) {
    if (d.types.empty() || is_float(d.type())) return false;
    const std::string_view name = d.opcode;
    if (name == "add" || name == "addc") {
        decode_sum<'+', std::plus<>>(d);
    } else if (name == "sub" || name == "subc") {
        decode_sum<'-', std::minus<>>(d);
    } else if (name == "mul" || name == "mul24") {
        decode_product(d, false);
    } else if (name == "mad" || name == "madc" || name == "mad24") {
        decode_product(d, true);
    } else if (name == "div" || name == "rem") {
        d.op.kind = InstructionKind::integer_divide;
        d.operands(2);
        d.use(name == "div" ? divide<false> : divide<true>, 60);
    } else if (name == "min") {
        decode_extreme<std::less<>>(d);
    } else if (name == "max") {
        decode_extreme<std::greater<>>(d);
    } else if (name == "neg") {
        d.op.kind = InstructionKind::integer;
        d.operands(1);
        d.use([](Op, In in) { return 0 - in[0]; });
    } else if (name == "abs") {
        d.op.kind = InstructionKind::integer;
        d.operands(1);
        d.use([](Op op, In in) { return absolute(value_of(op.type, in[0])); });
    } else if (name == "sad") {
        d.op.kind = InstructionKind::integer;
        d.operands(3);
        d.use([](Op op, In in) {
            return in[2] + absolute(value_of(op.type, in[0]) - value_of(op.type, in[1]));
        });
    } else if (name == "dp4a" || name == "dp2a") {
        if (size_of(d.type(0)) != 4 || size_of(d.type(1)) != 4) return false;
        d.op.kind = InstructionKind::integer_multiply;
        if (name == "dp2a") d.op.product.part = d.require<Product::Part>({"lo", "hi"});
        d.operands(3);
        d.use(name == "dp4a" ? dot_product<4> : dot_product<2>);
    } else {
        return false;
    }
    return true;
}

}  // namespace warpsim
