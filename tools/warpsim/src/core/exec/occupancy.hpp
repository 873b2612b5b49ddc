// How many blocks a multiprocessor can hold.
#pragma once

#include <algorithm>

#include "base/lanes.hpp"

namespace warpsim {

constexpr u32 reserved_shared_bytes = 1024;  // Of each block, for the system.

struct MultiprocessorLimits {
    u64 threads = 0;
    u64 blocks = 0;
    u64 registers = 0;
    u64 shared_bytes = 0;
};

struct BlockNeeds {
    u64 threads = 0;
    unsigned registers = 0;  // For each thread.
    u64 shared_bytes = 0;

    [[nodiscard]] u64 warps() const { return round_up(threads, warp_size) / warp_size; }
    [[nodiscard]] u64 allocated_shared_bytes() const {
        return round_up(shared_bytes + reserved_shared_bytes, 128);
    }
};

// Registers come in 256s to each warp, from four equal files.
inline u64 warps_by_registers(u64 available, unsigned for_each_thread) {
    return available / 4 / round_up(u64{std::max(for_each_thread, 1U)} * warp_size, 256) * 4;
}

// What each resource allows, in the order of OccupancyCap.
inline std::array<u64, 4> blocks_allowed(const MultiprocessorLimits& limits,
                                         const BlockNeeds& needs) {
    return {limits.threads / warp_size / needs.warps(), limits.blocks,
            warps_by_registers(limits.registers, needs.registers) / needs.warps(),
            limits.shared_bytes / needs.allocated_shared_bytes()};
}

}  // namespace warpsim
