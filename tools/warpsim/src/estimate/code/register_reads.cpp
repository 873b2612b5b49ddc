#include "code/register_reads.hpp"

#include <algorithm>

namespace warpsim {
namespace {

constexpr u8 zero_register = 255;

struct Operand {
    u8 first = zero_register;
    u8 count = 1;

    bool operator==(const Operand&) const = default;
};

// An instruction has up to three sources. Its form says which of the last two are registers.
std::array<Operand, 3> sources_of(const EncodedInstruction& bits) {
    const auto at = [&](unsigned first, u8 count = 1) {
        return Operand{static_cast<u8>(field(bits, first, 8)), count};
    };
    const u64 form = field(bits, 9, 3);
    const auto second = [&](u8 count = 1) { return form == 1 ? at(32, count) : Operand{}; };
    // clang-format off
    switch (field(bits, 0, 9)) {
    case FFMA: case IMAD: case IADD3: case LEA: case LOP3: case SHF: case PRMT: case HFMA2:
    case HFMA2_MMA: case IDP: case VIADDMNMX:
        return {at(24), second(), at(64)};
    case IMAD_WIDE: case IMAD_HI: return {at(24), second(), at(64, 2)};
    case DFMA: return {at(24, 2), second(2), at(64, 2)};
    case DMUL: case DSETP: return {at(24, 2), second(2)};
    case DADD: return {at(24, 2), {}, form == 1 ? at(64, 2) : Operand{}};
    case FMUL: case FADD: case ISETP: case FSETP: case SEL: case FSEL: case FMNMX: case IMNMX:
    case VIMNMX: case VIADD: case HADD2: case HMUL2: case FCHK:
        return {at(24), second()};
    case MOV: case IABS: case I2FP: case FLO: case F2I: case I2F: case MUFU: case POPC:
        return {Operand{}, second()};
    case LDS: case LDL: case LDSM: case SHFL: return {at(24)};
    case LD: case LDG: return {at(24, 2)};
    case STS: case STL: return {at(24), at(32)};
    case ST: case STG: return {at(24, 2), at(32)};
    default: return {};
    }
    // clang-format on
}

}  // namespace

std::array<u8, register_banks> register_reads(const EncodedInstruction& bits,
                                              const EncodedInstruction& before) {
    const std::array<Operand, 3> sources = sources_of(bits);
    const std::array<Operand, 3> earlier = sources_of(before);
    std::array<u8, register_banks> reads{};
    for (unsigned index = 0; index < sources.size(); ++index) {
        const Operand source = sources[index];
        const bool is_reused = field(before, 122 + index, 1) != 0 && earlier[index] == source;
        const bool is_repeated =
            std::find(sources.begin(), &sources[index], source) != &sources[index];
        if (source.first == zero_register || is_reused || is_repeated) continue;
        for (u8 next = 0; next < source.count; ++next)
            ++reads[(source.first + next) % register_banks];
    }
    return reads;
}

}  // namespace warpsim
