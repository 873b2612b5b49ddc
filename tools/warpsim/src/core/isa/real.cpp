#include "isa/real.hpp"

#include <algorithm>
#include <cmath>

namespace warpsim {
namespace {

struct Format {
    unsigned exponent_bits;
    unsigned fraction_bits;
    unsigned padding = 0;  // tf32 is stored as a float whose low bits are zero.

    [[nodiscard]] int bias() const { return (1 << (exponent_bits - 1)) - 1; }
    [[nodiscard]] u64 infinity() const { return low_bits(exponent_bits) << fraction_bits; }
};

Format format_of(Type type) {
    switch (element_of(type)) {
    case Type::f16: return {5, 10};
    case Type::bf16: return {8, 7};
    case Type::tf32: return {8, 10, 13};
    case Type::f64: return {11, 52};
    default: return {8, 23};
    }
}

Real power_of_two(int exponent) {
    const auto half = [](int part) {
        return std::bit_cast<double>(static_cast<u64>(1023 + part) << 52);
    };
    return Real{half(exponent / 2)} * half(exponent - exponent / 2);
}

}  // namespace

u64 sign_bit(Type type) { return u64{1} << (bits_of(element_of(type)) - 1); }

u64 canonical_nan(Type type) {
    if (type == Type::tf32) return 0x7FFF'E000;
    return type == Type::f64 ? 0xFFF8'0000'0000'0000 : sign_bit(type) - 1;
}

Real real_from_bits(Type type, u64 bits, bool flush) {
    if (type == Type::f32) {
        const bool vanishes = flush && (bits & 0x7F80'0000) == 0;
        return std::bit_cast<float>(static_cast<u32>(vanishes ? bits & sign_bit(type) : bits));
    }
    const Format format = format_of(type);
    const u64 magnitude = (bits & (sign_bit(type) - 1)) >> format.padding;
    const auto exponent = static_cast<int>(magnitude >> format.fraction_bits);
    const u64 fraction = magnitude & low_bits(format.fraction_bits);
    Real value = 0;
    if (magnitude > format.infinity()) return std::numeric_limits<Real>::quiet_NaN();
    if (magnitude == format.infinity()) {
        value = std::numeric_limits<Real>::infinity();
    } else if (exponent > 0 || !flush) {
        const u64 significand = exponent > 0 ? fraction | u64{1} << format.fraction_bits : fraction;
        value =
            static_cast<Real>(significand) * power_of_two(std::max(exponent, 1) - format.bias() -
                                                          static_cast<int>(format.fraction_bits));
    }
    return (bits & sign_bit(type)) != 0 ? -value : value;
}

Real round_to_integer(Real value, Rounding rounding) {
    switch (rounding) {
    case Rounding::zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
    case Rounding::nearest_away: return std::round(value);
    default: return std::rint(value);
    }
}

u64 bits_from_real(Type type, Real value, Rounding rounding) {
    if (std::isnan(value)) return canonical_nan(type);
    if (rounding == Rounding::nearest && type == Type::f32)
        return std::bit_cast<u32>(static_cast<float>(value));
    const Format format = format_of(type);
    const bool negative = std::signbit(value);
    u64 magnitude = 0;
    if (std::isinf(value)) {
        magnitude = format.infinity();
    } else if (value != 0) {
        const int exponent = std::max(std::ilogb(value), 1 - format.bias());
        magnitude = format.infinity();
        if (exponent <= format.bias()) {
            const Real scaled =
                value * power_of_two(static_cast<int>(format.fraction_bits) - exponent);
            // The leading one, and any carry from rounding, add to the exponent's field.
            magnitude = (static_cast<u64>(exponent + format.bias() - 1) << format.fraction_bits) +
                        static_cast<u64>(std::fabs(round_to_integer(scaled, rounding)));
        } else if (rounding == Rounding::zero ||
                   rounding == (negative ? Rounding::up : Rounding::down)) {
            --magnitude;
        }
    }
    return (negative ? sign_bit(type) : 0) | magnitude << format.padding;
}

u64 finished(const Instruction& op, Real value) {
    if (op.saturate) value = value > 0 ? std::min<Real>(value, 1) : 0;
    if (op.relu && std::signbit(value) && !std::isnan(value)) value = 0;
    const u64 bits = bits_from_real(op.type, value, op.rounding);
    if (!op.flush) return bits;
    const bool is_tiny = (bits & format_of(op.type).infinity()) == 0;
    return is_tiny ? bits & sign_bit(op.type) : bits;
}

}  // namespace warpsim
