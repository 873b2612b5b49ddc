// From replays of a sample to the time of the whole grid.
#pragma once

#include "placement.hpp"
#include "replay/multiprocessor.hpp"
#include "sample/recorder.hpp"

namespace warpsim {

struct GridTime {
    double cycles = 0;
    Usage usage;
    double usage_scale = 1;         // From `usage` to that of one of the placement's `sharers`.
    double least_memory_bytes = 0;  // What the whole grid must read, which a short replay can miss.
    bool waits_for_longest_block = false;
};

GridTime time_whole_grid(const Recorder& recorded, const MachineCode& code, const Placement& placed,
                         const Gpu& gpu);

}  // namespace warpsim
