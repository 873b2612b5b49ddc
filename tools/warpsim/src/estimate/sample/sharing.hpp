// Works out from a sample how much of each buffer the whole grid moves to and from device memory.
// The replay has only one multiprocessor, so it cannot see what the others have brought into L2.
#pragma once

#include "gpu.hpp"
#include "sample/trace.hpp"

namespace warpsim {

// The reads of one buffer, in pieces of half a line, or its writes, in lines.
struct Traffic {
    // The chance that a piece, when a block first uses it, has to move between L2 and memory,
    double miss_chance = 1;
    // and the chance that the block has to wait for it, because it is on its way for another one.
    double wait_chance = 1;
    bool is_same_in_all_blocks = false;
    double bytes = 0;  // That the whole grid moves.

    bool is_random = false;

    Zeroed<u8> users;  // For each piece, the sampled blocks that use it.
    double blocks_per_user = 1;

    [[nodiscard]] bool is_popular(u32 piece) const {
        return piece < users.size() && users[piece] > 2;
    }

    // In the whole grid.
    [[nodiscard]] double blocks_using(u32 piece) const {
        return std::max(1 / miss_chance, is_popular(piece) ? users[piece] * blocks_per_user : 1);
    }
};

struct BufferTraffic {
    Traffic reads;
    Traffic writes;  // Atomics are both.
    bool is_host_memory = false;
};

// `resident_blocks` run at a time on the whole GPU.
std::vector<BufferTraffic> find_sharing(const std::vector<BlockTrace>& sample,
                                        const std::vector<TracedBuffer>& buffers, double blocks,
                                        double resident_blocks, const Gpu& gpu);

}  // namespace warpsim
