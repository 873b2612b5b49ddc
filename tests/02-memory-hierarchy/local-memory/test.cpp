#include <course/cuda.hpp>

#include "local-memory.hpp"
#include "memory.hpp"

using namespace course;

namespace {

std::vector<int> winners_of(const std::vector<std::uint8_t>& votes, int voters, int n) {
    std::vector<int> winners(n);
    for (int pixel = 0; pixel < n; ++pixel) {
        std::array<int, classes> counts{};
        for (int voter = 0; voter < voters; ++voter) ++counts[votes[voter * n + pixel]];
        winners[pixel] = static_cast<int>(std::ranges::max_element(counts) - counts.begin());
    }
    return winners;
}

Report check_winners(const std::vector<std::uint8_t>& votes, int n, Runner run = run_on_device) {
    const int voters = static_cast<int>(votes.size()) / n;
    CAPTURE(voters, n);
    const DeviceBuffer<std::uint8_t> device_votes("votes", votes);
    const DeviceBuffer<int> winners("winners", n);
    Report report = run([&] { majority(device_votes.data(), winners.data(), voters, n); });
    require_equal(
        "winners", winners.to_host(), winners_of(votes, voters, n),
        {.advice = "The class with the most votes wins, or the lowest of those that tie."});
    return report;
}

Report check_winners(int voters, int n, Runner run = run_on_device) {
    return check_winners(random_input<std::uint8_t>(voters * n, 0, classes - 1), n, run);
}

}  // namespace

TEST_CASE("the class with the most votes wins") {
    check_winners(1, 256);
    for (const int n : sizes({257, 1, 1001}, {1'000'001})) check_winners(9, n);
}

// The counts come out on either side of 256, which a byte cannot hold.
TEST_CASE("large counts are right too") { check_winners(2000, 33); }

TEST_CASE("a class may get nearly all of the 10,000 votes") {
    // 8,200 is 8 in a counter of 13 bits or fewer. 5,001 must still win over 4,999.
    for (const int most : {8200, 5001}) {
        std::vector<std::uint8_t> votes;
        for (int voter = 0; voter < 10'000; ++voter) {
            for (int pixel = 0; pixel < classes; ++pixel) {
                votes.push_back((pixel + (voter < most ? 0 : 3)) % classes);
            }
        }
        check_winners(votes, classes);
    }
}

TEST_CASE("the counts stay in registers") {
    const int voters = 20;
    const int n = 1024;
    const Report report = check_winners(voters, n);
    const Metric local{"local memory accesses per warp",
                       {&Counters::local_load_requests, &Counters::local_store_requests},
                       {},
                       n / 32.0};
    require_at_most(
        report, local, 0,
        "One index that is known only at run time puts the whole array in local memory.\n"
        "Look at every use of the array, not only at this line. An index under\n"
        "`if (c == vote)` counts too: the compiler may put `vote` in its place.");
    const Metric loads{
        "bytes loaded from global memory per vote", {&Counters::global_load_bytes}, {}, voters * n};
    require_at_most(report, loads, 1,
                    "Load each vote once, and count all the classes in one pass.");
    const Metric stores{
        "bytes stored to global memory per pixel", {&Counters::global_store_bytes}, {}, n};
    require_at_most(report, stores, sizeof(int), "Only the winner needs to go to global memory.");
    // This leaves room for votes that pass through shared memory, but not for counts kept there.
    const Metric shared{
        "bytes written to shared memory per vote",
        {&Counters::shared_store_bytes, &Counters::shared_atomics, &Counters::shared_atomics},
        {},
        voters * n};
    require_at_most(report, shared, 1.5,
                    "The counts have moved to shared memory. Keep them in registers, by giving "
                    "every index a value that the compiler knows.");
    require_parallel(report, n / 16);
}

TEST_CASE("a large image works too") { check_winners(3, long_length(300'007)); }

TEST_CASE("63 votes for each of 1.5 million pixels", "[.time]") {
    expect_work({.bytes_loaded = 63 * 1.5e6, .bytes_stored = 4 * 1.5e6});
    check_winners(63, 1'500'000, timed);
}
