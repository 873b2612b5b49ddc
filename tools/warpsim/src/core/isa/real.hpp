// Floating-point formats as bits, and rounding into them.
#pragma once

#include <limits>

#include "program/instruction.hpp"

namespace warpsim {

// Holds every 64-bit integer and every double exactly.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);

u64 sign_bit(Type type);
u64 canonical_nan(Type type);

// With `flush`, a subnormal number reads as zero.
Real real_from_bits(Type type, u64 bits, bool flush);

Real round_to_integer(Real value, Rounding rounding);
u64 bits_from_real(Type type, Real value, Rounding rounding);

// Rounds into one element of the instruction's type, then applies its .ftz, .sat and .relu.
u64 finished(const Instruction& op, Real value);

// Applies `element` to each half of packed operands, or once to plain ones.
template <class Element>
u64 for_each_half(Type type, const Arguments& in, Element element) {
    if (!is_packed(type)) return element(in);
    return (element(in) & 0xFFFF) | element({in[0] >> 16, in[1] >> 16, in[2] >> 16}) << 16;
}

}  // namespace warpsim
