#include "lockstep-bug.hpp"
#include "warps.hpp"

using namespace course;

TEST_CASE("each block's sum is right, even if the lanes of a warp drift apart") {
    for (const int n : lengths()) check_block_sums(block_sums, n);
}

TEST_CASE("one warp finishes the tree without holding up the block") {
    const Report report = check_block_sums(block_sums, counted_size);
    require_at_most(report, barriers_per_warp(), 3,
                    "Only one warp is left at work, so __syncwarp() is all that it needs.");
    require_at_most(report, atomics_per_warp(), 0, "Atomics on one word take turns. Use a tree.");
    require_input_read_once(report);
    require_at_least(report, lanes_per_shared_request(), 16,
                     "One lane cannot race with itself, but it is slow. Keep the tree.");
    require_no_serial_loop(report);
}

TEST_CASE("a long array is summed too") { check_block_sums(block_sums, long_size()); }

TEST_CASE("34 million ints", "[.time]") { time_block_sums(block_sums); }
