// What a replay has used, and the queue that stands for each unit. All times are in cycles.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "program/modifiers.hpp"
#include "report/source.hpp"

namespace warpsim {

// It serves one request at a time, in the order of their arrival.
struct Queue {
    double free_at = 0;
    double busy = 0;

    // Returns when the service starts.
    double serve(double arrival, double cycles) {
        const double start = std::max(arrival, free_at);
        free_at = start + cycles;
        busy += cycles;
        return start;
    }
};

struct Usage {
    using Units = std::array<double, unit_count>;

    struct Line {
        Units units{};
        double stalls = 0;         // The cycles that warps spent on it, or waited for its results,
        double barrier_waits = 0;  // except at a barrier.
    };

    Line& of(LineId line) {
        if (line >= lines.size()) lines.resize(line + 1);
        return lines[line];
    }

    // Where a unit has several queues, these are the times of the busiest one.
    Units shared_busy{};  // This multiprocessor's share of a unit that all of them use.
    Units own_busy{};
    std::vector<Line> lines;
    double instructions = 0;
    double memory_bytes = 0;
    double l2_bytes = 0;
    double l2_atomics = 0;           // Cycles of L2.
    double l2_scattered_stores = 0;  // Likewise, for stores that fill no sector.
    double memory_waits = 0;
    double barrier_waits = 0;
    double contended_atomics = 0;  // Cycles of waiting for other warps' compare-and-swap loops.
};

}  // namespace warpsim
