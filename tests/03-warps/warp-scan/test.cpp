#include "warp-scan.hpp"
#include "warps.hpp"

using namespace course;

namespace {

// Integer sums are exact in any order, so there is no tolerance.
Report check_scans(int n, Runner run = run_on_device) {
    CAPTURE(n);
    const std::vector<int> values = large_values(n);

    const DeviceBuffer<int> device_values("values", values);
    const DeviceBuffer<int> totals("totals", n);
    Report report = run([&] { block_scans(device_values.data(), totals.data(), n); });

    std::vector<int> expected = values;
    for (int i = 0; i < n; ++i) {
        if (i % threads_per_block != 0) expected[i] += expected[i - 1];
    }
    require_equal("totals", totals.to_host(), expected);
    return report;
}

}  // namespace

TEST_CASE("the running totals are right within one warp") { check_scans(32); }

TEST_CASE("the running totals are right across the warps of each block") {
    for (const int n : lengths()) check_scans(n);
}

TEST_CASE("only the warps' totals go through shared memory") {
    const Report report = check_scans(counted_size);
    require_at_most(report, barriers_per_warp(), 3,
                    "Shuffles need no barrier. Wait only where the warps' totals come together.");
    // A store, a load for each of the eight totals, and one to spare. A scan of a single warp in
    // shared memory takes ten by itself.
    require_at_most(report, shared_requests_per_warp(), 10,
                    "Scan each warp in registers, and let one lane store the warp's total.");
    require_input_read_once(report);
    require_no_serial_loop(report);
    require_shuffle_tree(report);
}

TEST_CASE("a long array is scanned too") { check_scans(long_size()); }

TEST_CASE("34 million ints", "[.time]") {
    expect_work({.bytes_loaded = 4.0 * timed_size, .bytes_stored = 4.0 * timed_size});
    check_scans(timed_size, timed);
}
