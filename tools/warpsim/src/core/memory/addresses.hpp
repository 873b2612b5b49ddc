// The simulated address map. Every buffer and variable has empty space round it, so an overrun
// lands in nothing, near enough to tell which one was meant.
#pragma once

#include "base/lanes.hpp"

namespace warpsim::address {

// No process maps these ranges, so a host that follows a device pointer faults.
constexpr u64 device_begin = 0x2000'0000'0000;
constexpr u64 device_end = 0x4000'0000'0000;
constexpr u64 shared_window = 0x4100'0000'0000;
constexpr u64 parameters = 0x4200'0000'0000;
constexpr u64 functions = 0x4300'0000'0000;

constexpr bool is_device(u64 address) { return address >= device_begin && address < device_end; }
constexpr bool is_shared(u64 address) { return (address >> 32) == (shared_window >> 32); }

// Shared addresses have 32 bits. Each variable sits in the middle of a slot of its own.
constexpr unsigned shared_slot_bits = 20;
constexpr u32 shared_slots = 1U << (32 - shared_slot_bits);
constexpr u32 dynamic_shared_slot = 1;
constexpr u32 reserved_shared_slot = 2;  // Scratch space of cooperative groups.
constexpr u32 first_static_shared_slot = 3;

constexpr u32 shared_slot_base(u32 slot) { return (2 * slot + 1) << (shared_slot_bits - 1); }

// A local pointer carries the bounds of the object that it was made from.
struct Local {
    static constexpr unsigned extent_bits = 19;
    static constexpr unsigned offset_bits = 24;
    static constexpr u64 tag = u64{1} << 62;
    static constexpr u64 bias = u64{1} << (offset_bits - 1);
    static constexpr u64 stack_limit = (u64{1} << extent_bits) - 1;

    u64 begin = 0;  // In the thread's stack.
    u64 bytes = 0;

    static constexpr bool holds(u64 address) { return (address >> 62) == 1; }

    static constexpr Local object_of(u64 address) {
        return {(address >> (offset_bits + extent_bits)) & stack_limit,
                (address >> offset_bits) & stack_limit};
    }

    [[nodiscard]] constexpr u64 base() const {
        return tag | begin << (offset_bits + extent_bits) | bytes << offset_bits | (bias + begin);
    }
};

// The lanes' stacks are interleaved in 16-byte pieces, so that a warp's stack can grow at its end.
constexpr u32 interleaved(u32 offset, unsigned lane) {
    return (offset / 16 * warp_size + lane) * 16 + offset % 16;
}

constexpr u32 not_interleaved(u32 offset) { return offset / (16 * warp_size) * 16 + offset % 16; }

}  // namespace warpsim::address
