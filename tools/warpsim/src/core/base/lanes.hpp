// The 32 lanes of a warp, as bit masks and as arrays that the compiler can vectorise over.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "warpsim/observer.hpp"

namespace warpsim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

constexpr unsigned warp_size = 32;

constexpr LaneMask all_lanes = ~LaneMask{0};

template <class T>
using Lanes = std::array<T, warp_size>;

// A table, because a loop that looks its bit up vectorises and a loop that shifts may not.
inline constexpr Lanes<LaneMask> lane_bit = [] {
    Lanes<LaneMask> bits{};
    for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
    return bits;
}();

constexpr bool has_lane(LaneMask mask, unsigned lane) { return (mask & lane_bit[lane]) != 0; }
constexpr unsigned first_lane(LaneMask mask) { return std::countr_zero(mask); }
constexpr unsigned lane_count(LaneMask mask) { return std::popcount(mask); }

template <class Test>
LaneMask lanes_where(Test test) {
    LaneMask mask = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        mask |= lane_bit[lane] & (0U - static_cast<u32>(test(lane)));
    }
    return mask;
}

// for (unsigned lane : each_lane(mask))
struct LaneRange {
    LaneMask rest;

    [[nodiscard]] LaneRange begin() const { return *this; }
    static LaneRange end() { return {0}; }
    unsigned operator*() const { return first_lane(rest); }
    void operator++() { rest &= rest - 1; }
    bool operator==(const LaneRange&) const = default;
};

inline LaneRange each_lane(LaneMask mask) { return {mask}; }

constexpr u64 round_up(u64 value, u64 unit) { return (value + unit - 1) / unit * unit; }
constexpr u64 low_bits(unsigned count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

}  // namespace warpsim
