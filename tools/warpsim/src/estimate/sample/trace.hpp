// What the sampled blocks of a launch did: each warp's path through the PTX, and its requests.
#pragma once

#include <vector>

#include "memory/region.hpp"

namespace warpsim {

constexpr u32 line_bytes = 128;
constexpr u16 local_memory = 0xFFFF;  // In place of a buffer's index.

// The part of a request that lies in one cache line.
struct LineAccess {
    u32 line = 0;   // Counted from the buffer's start, or from that of the warp's local memory.
    u32 words = 0;  // A bit for each 4 bytes.
    u16 buffer = 0;
    u8 passes = 0;  // Of an atomic: a pass serves one sector, and each word at most once.
    u8 depth = 0;   // Of an atomic: the most lanes at one word.
};

// A bit for each of the four sectors that has any of these words.
constexpr unsigned sectors_of(u32 words) {
    return static_cast<unsigned>((words & 0xFF) != 0) | ((words & 0xFF00) != 0) << 1 |
           ((words & 0xFF'0000) != 0) << 2 | ((words & 0xFF00'0000) != 0) << 3;
}

struct TracedRequest {
    u32 ptx_line = 0;
    u32 position = 0;  // In the warp's path.
    u32 first_line = 0;
    u16 lines = 0;
    u16 wavefronts = 0;  // Or the distinct addresses, in constant memory.
    StateSpace space = StateSpace::global;
    AccessKind kind = AccessKind::load;
    u8 lanes_in_bank = 0;  // Of an atomic in shared memory: the most in one bank,
    u8 lanes_at_word = 0;  // and the most at one address.
    u32 shared_word = 0;   // That address.
};

struct WarpTrace {
    std::vector<u32> path;  // Basic blocks.
    std::vector<TracedRequest> requests;
    std::vector<LineAccess> lines;
    u64 work = 0;         // Recorded,
    double all_work = 0;  // and with the rest, including what shortened loops left out.
};

struct BlockTrace {
    u64 number = 0;
    bool is_neighbour = false;  // Of the sample's first block.
    std::vector<WarpTrace> warps;

    // Work is about proportional to the time that warpsim takes. A very long warp is recorded only
    // up to a limit.
    u64 work = 0;
    u64 recorded_work = 0;
};

struct TracedBuffer {
    Region* region = nullptr;  // Not to be used for one from a kernel's malloc, which may be gone.
    u64 bytes = 0;
    bool is_read = false;
    bool is_written = false;
    bool was_incomplete = false;
    RegionKind kind = RegionKind::device;
};

}  // namespace warpsim
