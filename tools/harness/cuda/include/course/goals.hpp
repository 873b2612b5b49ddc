// Goals on warpsim's counters: how a test grades the way in which a kernel works.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "warpsim/report.hpp"

namespace course {

using warpsim::Counters;
using warpsim::Report;
using Counter = std::uint64_t Counters::*;

// The sum of the `count` counters over all launches, divided by the sum of `per` and by `items`.
struct Metric {
    std::string name;  // As the student reads it: "sectors per global load request".
    std::vector<Counter> count;
    std::vector<Counter> per;
    double items = 1;  // Such as the number of elements, for "loads per element".
};

inline const Metric sectors_per_load{"sectors per global load request",
                                     {&Counters::global_load_sectors},
                                     {&Counters::global_load_requests}};
inline const Metric sectors_per_store{"sectors per global store request",
                                      {&Counters::global_store_sectors},
                                      {&Counters::global_store_requests}};
inline const Metric wavefronts_per_request{
    "wavefronts per shared memory request",
    {&Counters::shared_load_wavefronts, &Counters::shared_store_wavefronts},
    {&Counters::shared_load_requests, &Counters::shared_store_requests}};
inline const Metric active_lanes{
    "active lanes per instruction", {&Counters::active_lanes}, {&Counters::instructions}};
inline const std::vector<Counter> memory_requests = {
    &Counters::global_load_requests,   &Counters::global_store_requests,
    &Counters::global_atomic_requests, &Counters::shared_load_requests,
    &Counters::shared_store_requests,  &Counters::shared_atomic_requests};
inline const Metric lanes_per_request{
    "active lanes per memory request", {&Counters::accesses}, memory_requests};

std::uint64_t total(const Report& report, Counter counter);

// The metric's value. A ratio of nothing to nothing is 0.
double measure(const Report& report, const Metric& metric);

// A miss fails with the student's figure, the goal, the line that is most to blame, and `advice`.
// A real GPU has no counters, so there these do nothing.
void require_at_most(const Report& report, const Metric& metric, double goal,
                     std::string_view advice);
void require_at_least(const Report& report, const Metric& metric, double goal,
                      std::string_view advice);

// Goals on how the work is shared out. These too do nothing on a real GPU.

// The memory requests that must be made one after another: each launch's `longest_chain`, summed.
void require_chain_at_most(const Report& report, std::uint64_t goal, std::string_view advice);

// All memory accesses, divided by that chain: how many threads have work at the same time.
double threads_at_work(const Report& report);
void require_threads_at_least(const Report& report, double goal);

// All memory accesses, divided by those of each launch's busiest block. Idle blocks do not count.
double blocks_at_work(const Report& report);
void require_blocks_at_least(const Report& report, double goal);

// In the launch with the most accesses, at least this share of the busiest block's threads work at
// the same time. It refuses an answer that leaves a block's work to one of its warps.
void require_share_of_block_at_least(const Report& report, double share, std::string_view advice);

// The active lanes of the lines that do floating-point arithmetic, weighted by how much they do.
// Other code, however many lanes run it, does not change this figure.
void require_lanes_in_arithmetic(const Report& report, double goal, std::string_view advice);

// How many different bytes of the buffer called `name` an operation read or prefetched, or wrote.
// With no name, that of whichever buffer it used most.
std::uint64_t bytes_read(const warpsim::Operation& operation, std::string_view name = "");
std::uint64_t bytes_written(const warpsim::Operation& operation, std::string_view name = "");

// What the host got from the device: by copies, by kernels' stores, or through managed memory.
// The last is counted in whole pages, so a few pages are left out.
std::uint64_t bytes_sent_to_host(const Report& report);
void require_sent_to_host_at_most(const Report& report, std::uint64_t bytes,
                                  std::string_view advice);

}  // namespace course
