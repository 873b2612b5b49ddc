// Replays blocks on one multiprocessor, with its schedulers, units and caches.
#pragma once

#include "replay/near_memory.hpp"

namespace warpsim {

struct ReplaySetup {
    const Gpu& gpu;
    const MachineCode& code;
    const std::vector<BufferTraffic>& traffic;
    unsigned resident_blocks = 1;
    double l1_bytes = 0;
    double l2_bytes = 0;  // Its share.
    double sharers = 1;   // The multiprocessors that do the same at the same time.
};

// All times are in cycles.
struct Replay {
    double end = 0;
    std::vector<double> block_ends;
    double cycles_per_instruction = 0;  // While the multiprocessor is full.
    Usage usage;
};

// The blocks start in this order, each as soon as there is room for it.
Replay replay(const ReplaySetup& setup, std::span<const BlockProgram* const> blocks);

}  // namespace warpsim
