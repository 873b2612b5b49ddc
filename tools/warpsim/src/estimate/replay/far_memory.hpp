// Everything beyond a multiprocessor's L1: its link to L2, and its share of L2 and device memory.
#pragma once

#include <unordered_map>

#include "replay/cache.hpp"
#include "replay/usage.hpp"
#include "sample/sharing.hpp"

namespace warpsim {

// One line of a request, on its way out of the multiprocessor.
struct Transfer {
    u64 key = 0;
    const LineAccess* access = nullptr;
    const BufferTraffic* traffic = nullptr;
    bool is_isolated = false;  // The request has many lines, and none of them is next to this one.
    Usage::Line* source = nullptr;
};

class FarMemory {
public:
    // `sharers` multiprocessors do the same at the same time.
    FarMemory(const Gpu& gpu, double l2_bytes, double sharers,
              const std::vector<BufferTraffic>& traffic, Usage& usage);

    // Returns when the sectors arrive.
    double read(const Transfer& transfer, unsigned sectors, double now);

    void prefetch(const Transfer& transfer, double now);

    struct Sent {
        double left = 0;      // The multiprocessor.
        double finished = 0;  // For an atomic, when the old values arrive.
    };
    Sent write(const Transfer& transfer, bool is_merged, double now);
    Sent atomic(const Transfer& transfer, bool is_float, bool combines_lanes, double now);

    // Adds the busy times to the usage, and returns when the last queue is empty.
    double finish();

private:
    // The cycles for one sector of a line, and for all four.
    struct Cost {
        double sector = 0;
        double line = 0;
    };

    double fetch(const Transfer& transfer, unsigned sectors, double now);
    [[nodiscard]] unsigned fetched_with(unsigned sectors) const;
    double make_dirty(const Transfer& transfer, double now);
    Cache::Line& own_line(const Transfer& transfer, double now);
    double use_memory(const Transfer& transfer, double now, double cycles, bool writes);
    double spread(u64 key, double now, double mean_extra) const;

    const Gpu& gpu_;
    double sharers_;
    Usage& usage_;
    Cost link_read_, link_write_, l2_read_, l2_write_, l2_atomic_;
    double read_line_cycles_;
    double write_line_cycles_;
    double isolated_read_cycles_;
    double l2_spread_;
    double memory_spread_;
    Queue link_in_, link_out_, l2_, memory_;
    std::unordered_map<u64, Queue> slices_;
    std::unordered_map<u64, Queue> float_lines_;
    Cache own_;   // The lines that this multiprocessor is the first to use.
    Cache seen_;  // The other lines that it has used.

    // How busy device memory has been lately, and how busy with writes.
    double load_ = 0;
    double write_load_ = 0;
    double load_time_ = 0;
    double kept_writes_ = 0;  // The share of writes that are still in L2 when the launch ends.
};

}  // namespace warpsim
