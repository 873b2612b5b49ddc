#include "shuffle-reduce.hpp"
#include "warps.hpp"

using namespace course;

TEST_CASE("each block's sum is right") {
    for (const int n : lengths()) check_block_sums(block_sums, n);
}

TEST_CASE("only one value from each warp goes through shared memory") {
    const Report report = check_block_sums(block_sums, counted_size);
    // A second barrier lets an answer clear a shared total before the warps add to it.
    require_at_most(report, barriers_per_warp(), 2,
                    "Shuffles need no barrier. Wait only where the warps' sums come together.");
    // One request to hand over a warp's sum, and room for each warp to read the results back.
    require_at_most(report, shared_requests_per_warp(), 3,
                    "Sum each warp in registers, and let one lane store the result.");
    require_at_most(report, atomics_per_warp(), 1,
                    "Atomics on one word take turns. Sum each warp with shuffles first.");
    require_input_read_once(report);
    require_no_serial_loop(report);
    require_shuffle_tree(report);
}

TEST_CASE("a long array is summed too") { check_block_sums(block_sums, long_size()); }

TEST_CASE("34 million ints", "[.time]") { time_block_sums(block_sums); }
