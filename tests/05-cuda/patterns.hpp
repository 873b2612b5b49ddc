// What the tests of the parallel patterns share.
#pragma once

#include <course/cuda.hpp>

namespace course {

// Floats with whole values. While sums and products of them stay below 2^24, nothing rounds, so
// every order of adding gives the same bits and no tolerance is needed.
inline std::vector<float> whole_numbers(std::size_t count, int limit) {
    const std::vector<int> values = random_values<int>(count, -limit, limit);
    return {values.begin(), values.end()};
}

// A goal on traffic is easily met by doing the work in a few blocks. This asks for more than the
// floors do.
inline void require_spread_over_device(const Report& report, std::uint64_t fewest_blocks) {
    require_sent_to_host_at_most(report, 0, "Do the work on the GPU.");
    // A block at the edge may have less to do than the others.
    if (std::round(blocks_at_work(report)) >= static_cast<double>(fewest_blocks)) return;
    require_blocks_at_least(report, static_cast<double>(fewest_blocks));
}

}  // namespace course
