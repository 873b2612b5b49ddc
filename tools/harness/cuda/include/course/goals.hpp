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

std::uint64_t total(const Report& report, Counter counter);

// The metric's value. A ratio of nothing to nothing is 0.
double measure(const Report& report, const Metric& metric);

// A miss fails with the student's figure, the goal, the line that is most to blame, and `advice`.
// A real GPU has no counters, so there these do nothing.
void require_at_most(const Report& report, const Metric& metric, double goal,
                     std::string_view advice);
void require_at_least(const Report& report, const Metric& metric, double goal,
                      std::string_view advice);

}  // namespace course
