#include "reduction-tree.hpp"
#include "warps.hpp"

using namespace course;

TEST_CASE("each block's sum is right") {
    for (const int n : lengths()) check_block_sums(block_sums, n);
}

TEST_CASE("the additions fill whole warps, with no bank conflicts") {
    const Report report = check_block_sums(block_sums, counted_size);
    require_at_most(report, atomics_per_warp(), 0, "Atomics on one word take turns. Use a tree.");
    require_input_read_once(report);

    // Packed additions give about 23 lanes and scattered ones about 7.
    require_at_least(report, lanes_per_shared_request(), 16,
                     "Give each step's additions to consecutive threads, so that they fill warps.");
    require_at_most(report, wavefronts_per_request, 1,
                    "The warps are full, but their lanes meet in the same banks. Choose the pairs "
                    "so that consecutive lanes use consecutive words.");
    // The tree makes about 6. One in which every thread adds at every step makes 17 or more.
    require_at_most(
        report, shared_requests_per_warp(), 12,
        "The warps are full, but most lanes add values that nobody needs. At each step, "
        "only half as many threads need to add.");
    require_no_serial_loop(report);
    if (total(report, &Counters::warp_collectives) == 0) return;
    // Shuffles may finish the tree, but there must be a step before them, with its own barrier.
    const warpsim::Launch& launch = report.launches.front();
    require(launch.barriers >= 2 * launch.grid.volume() * launch.block.volume() / 32,
            "Shuffles do the adding, and those come in a later exercise.\nHere, build the tree in "
            "shared memory.");
}

TEST_CASE("a long array is summed too") { check_block_sums(block_sums, long_size()); }

TEST_CASE("34 million ints", "[.time]") { time_block_sums(block_sums); }
