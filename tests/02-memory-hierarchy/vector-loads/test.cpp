#include <course/cuda.hpp>

#include "memory.hpp"
#include "vector-loads.hpp"

using namespace course;

namespace {

// Scales n values that start `offset` floats into an aligned array and end `spare` before its end.
Report check_scale(int n, int offset, int spare, Runner run = run_on_device) {
    CAPTURE(n, offset);
    std::vector<float> expected = random_input<float>(offset + n + spare, -100, 100);
    const float factor = random_value<float>(1.5, 3);
    const DeviceBuffer<float> array("array", expected);
    int calls = 0;
    Report report = run([&] {
        scale(array.data() + offset, factor, n);
        ++calls;
    });
    // One multiplication rounds the same way on every device, so there is no tolerance.
    for (int i = offset; i < offset + n; ++i) {
        for (int call = 0; call < calls; ++call) expected[i] *= factor;
    }
    require_equal("array", array.to_host(), expected,
                  {.advice = "`values` is array + offset. Scale its n elements once each, and "
                             "nothing else."});
    const std::uint64_t stored = total(report, &Counters::global_store_bytes) / sizeof(float);
    require(
        stored <= static_cast<std::uint64_t>(n),
        "Your threads stored {} floats, and there are {}.\nDo not store a neighbour of `values`, "
        "even with its old value: another kernel may be changing it.",
        stored, n);
    return report;
}

// With no room after the values, a stray load is caught. With room, a real GPU shows a stray store.
void check_both_ways(int n, int offset) {
    check_scale(n, offset, 0);
    check_scale(n, offset, 5);
}

}  // namespace

TEST_CASE("an aligned array of whole groups of four is scaled") {
    for (const int n : {1024, 4, 1028, 5000}) check_both_ways(n, 0);
}

TEST_CASE("an array with a tail is scaled") {
    for (const int n : {1025, 7, 1, 2, 3, 4099}) check_both_ways(n, 0);
}

TEST_CASE("an array that starts between boundaries is scaled") {
    for (const int offset : {1, 2, 3, 4}) {
        for (const int n : sizes({1027, 1028, 1029, 1030, 5, 4, 3, 2, 1}, {2'000'003})) {
            check_both_ways(n, offset);
        }
    }
}

TEST_CASE("loads and stores move four floats for each lane") {
    const int n = 8195;
    for (const int offset : {0, 1, 2, 3}) {
        CAPTURE(offset);
        const Report report = check_scale(n, offset, 0);
        const Metric loads{
            "load requests per 128 floats", {&Counters::global_load_requests}, {}, n / 128.0};
        const Metric stores{
            "store requests per 128 floats", {&Counters::global_store_requests}, {}, n / 128.0};
        require_at_most(report, loads, 1.25,
                        "Load the body through a float4 pointer, wherever the array starts.");
        require_at_most(report, stores, 1.25, "Store each float4 whole, in one assignment.");

        const Metric sectors{"sectors moved per 32 floats",
                             {&Counters::global_load_sectors, &Counters::global_store_sectors},
                             {},
                             2 * n / 32.0};
        require_at_most(report, sectors, 5, "Give neighbouring lanes neighbouring float4s.");
        require_parallel(report, n / 64);
    }
}

TEST_CASE("a long array is scaled too") { check_scale(long_length(1'100'003, 4), 1, 0); }

TEST_CASE("67 million floats", "[.time]") {
    expect_work({.bytes_loaded = 4 << 26, .bytes_stored = 4 << 26});
    check_scale((1 << 26) + 2, 1, 0, timed);
}
