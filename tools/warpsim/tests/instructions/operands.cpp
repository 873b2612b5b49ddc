#include <random>

#include "forms.hpp"

namespace warpsim::test {
namespace {

constexpr unsigned edge_count = 24;

unsigned fraction_bits(Type type) {
    if (type == Type::f16) return 10;
    if (type == Type::bf16) return 7;
    return type == Type::f64 ? 52 : 23;
}

u64 exponent_bias(Type type) { return low_bits(bits_of(type) - fraction_bits(type) - 2); }

u64 edge(Type type, unsigned index) {
    if (is_packed(type))
        return edge(element_of(type), index) << 16 |
               edge(element_of(type), (7 * index + 3) % edge_count);
    const u64 top = u64{1} << (bits_of(type) - 1);
    if (!is_float(type)) {
        const std::array<u64, edge_count> values = {
            0,  1,   2,   3,   7,   8,         15,         16,      31,  32,      33,      63,
            64, 127, 128, 255, 256, 0x80'0000, 0x100'0001, top - 1, top, top + 1, ~u64{1}, ~u64{0}};
        return values.at(index) & low_bits(bits_of(type));
    }
    const u64 unit = u64{1} << fraction_bits(type);
    const u64 one = exponent_bias(type) * unit;
    const u64 infinity = top - unit;
    // Zero, subnormals, the least normal, 0.5, 1 and its neighbour, 1.5, 2.5, the greatest, and
    // NaN.
    const std::array<u64, edge_count / 2> magnitudes = {0,
                                                        1,
                                                        unit - 1,
                                                        unit,
                                                        one - unit,
                                                        one,
                                                        one + 1,
                                                        one + unit / 2,
                                                        one + unit + unit / 4,
                                                        infinity - 1,
                                                        infinity,
                                                        infinity + unit / 2};
    return magnitudes.at(index / 2) | index % 2 * top;
}

// Bits at random give mostly huge or tiny numbers, so two draws in three are of a modest size.
u64 random_operand(Type type, std::mt19937_64& random) {
    if (is_packed(type)) {
        const u64 high = random_operand(element_of(type), random);
        return high << 16 | random_operand(element_of(type), random);
    }
    const u64 bits = random() & low_bits(bits_of(type));
    const u64 style = random() % 3;
    if (style == 0) return bits;
    if (!is_float(type)) return style == 1 ? bits % 70 : bits >> random() % bits_of(type);
    const u64 exponent =
        exponent_bias(type) - 3 + random() % (style == 1 || type == Type::f16 ? 18 : 70);
    const u64 field = low_bits(bits_of(type) - 1) & ~low_bits(fraction_bits(type));
    return (bits & ~field) | exponent << fraction_bits(type);
}

}  // namespace

std::vector<u64> operands_for(const Form& form) {
    std::mt19937_64 random(2024);
    std::vector<u64> operands(cases_per_form * operands_per_case);
    for (unsigned at = 0; at < cases_per_form; ++at) {
        const std::array<unsigned, operands_per_case> edges = {at, at / edge_count,
                                                               at * 5 + at / edge_count, at / 3};
        for (std::size_t index = 0; index < form.inputs.size(); ++index) {
            const bool on_edge =
                at < (form.inputs.size() == 1 ? edge_count : edge_count * edge_count);
            operands[at * operands_per_case + index] =
                on_edge ? edge(form.inputs[index], edges.at(index) % edge_count)
                        : random_operand(form.inputs[index], random);
        }
    }
    return operands;
}

u64 normalised(const Form& form, u64 result) {
    const Type type = element_of(form.result);
    const auto element = [&](u64 bits) {
        bits &= low_bits(bits_of(type));
        const u64 nan = low_bits(bits_of(type) - 1);
        return is_float(type) && (bits & nan) > (nan & ~low_bits(fraction_bits(type))) ? nan : bits;
    };
    return is_packed(form.result) ? element(result >> 16) << 16 | element(result) : element(result);
}

u64 digest_of(const std::vector<u64>& results) {
    u64 digest = 0;
    for (const u64 result : results)
        digest = (std::rotl(digest, 29) ^ result) * 0x9E37'79B9'7F4A'7C15 + 1;
    return digest;
}

}  // namespace warpsim::test
