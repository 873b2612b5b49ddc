#include <set>

#include "aggregated-atomics.hpp"
#include "warps.hpp"

using namespace course;

namespace {

constexpr int possible_keys = 100'000;

// About 15 keys in 16 are one of four favourites, in no order. One is 0, which an answer might also
// give to its spare lanes.
std::vector<int> skewed_keys(int n) {
    std::vector<int> favourites = random_values<int>(4, 1, possible_keys - 1);
    favourites[0] = 0;
    return drawn_values<int>(n, [&] {
        const int key = random_value<int>(0, 16 * possible_keys - 1);
        return key >= possible_keys ? favourites[key % 4] : key;
    });
}

Report check_counts(const std::vector<int>& keys, Runner run = run_on_device) {
    const int n = static_cast<int>(keys.size());
    CAPTURE(n);
    // The counts start above zero, so that storing a count cannot pass for adding it.
    std::vector<int> expected = random_values<int>(possible_keys, 1, 9);
    const DeviceBuffer<int> device_keys("keys", keys);
    const DeviceBuffer<int> counts("counts", expected);
    int calls = 0;
    Report report = run([&] {
        add_counts(device_keys.data(), counts.data(), n);
        ++calls;
    });
    for (const int key : keys) expected[key] += calls;
    require_equal("counts", counts.to_host(), expected);
    return report;
}

}  // namespace

TEST_CASE("every key is counted once") {
    for (const int n : lengths()) check_counts(skewed_keys(n));
    check_counts(random_values<int>(1000, 0, possible_keys - 1));
    check_counts(std::vector<int>(1000, possible_keys - 1));
}

TEST_CASE("lanes with the same key share one atomic") {
    const std::vector<int> keys = skewed_keys(counted_size);
    double groups = 0;
    for (auto first = keys.begin(); first != keys.end(); first += 32) {
        groups += static_cast<double>(std::set<int>(first, first + 32).size());
    }
    const Report report = check_counts(keys);
    const Metric atomics = atomics_per_warp();
    // The tenth more is for warps that take other keys than a run of 32.
    require_at_most(
        report, atomics, 1.1 * groups / atomics.items,
        "That is about how many different keys an average warp holds here. Let one lane "
        "add for all the lanes that have its key.");
    require_input_read_once(report);
    require_at_most(report, shared_requests_per_warp(), 16,
                    "The keys are compared one by one in shared memory. __match_any_sync compares "
                    "them all at once.");
    require_warp_functions(report, "__match_any_sync, votes or shuffles");
}

TEST_CASE("a long array is counted too") { check_counts(skewed_keys(long_size())); }

TEST_CASE("34 million keys", "[.time]") {
    expect_work({.bytes_loaded = 4.0 * timed_size, .bytes_stored = 4 * possible_keys});
    check_counts(skewed_keys(timed_size), timed);
}
