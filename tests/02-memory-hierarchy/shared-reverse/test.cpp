#include <course/cuda.hpp>

#include "memory.hpp"
#include "shared-reverse.hpp"

using namespace course;

namespace {

Report check_reversal(int n) {
    CAPTURE(n);
    std::vector<float> expected = random_input<float>(n, -100, 100);
    const DeviceBuffer<float> values("values", expected);
    for (int start = 0; start < n; start += segment_size) {
        std::reverse(expected.begin() + start,
                     expected.begin() + std::min(start + segment_size, n));
    }
    Report report = run_on_device([&] { reverse_segments(values.data(), n); });
    require_equal("values", values.to_host(), expected);
    return report;
}

}  // namespace

TEST_CASE("whole segments are reversed") {
    for (const int n : {segment_size, 5 * segment_size}) check_reversal(n);
}

TEST_CASE("a short last segment is reversed") {
    for (const int n : sizes({100, 1, 2, 255, 257, 3001}, {5'000'011})) check_reversal(n);
}

TEST_CASE("the values pass through shared memory") {
    const int n = 8 * segment_size;
    const Report report = check_reversal(n);
    const Metric from_shared{"loads from shared memory per value",
                             {&Counters::shared_load_bytes},
                             {},
                             double{n} * sizeof(float)};
    // Half is enough for an answer that keeps one value of each pair in a register.
    require_at_least(report, from_shared, 0.5,
                     "The result is right. Now get it by way of a __shared__ array.");
    require_parallel(report, n / 8);
    if (!simulated()) return;
    require(total(report, &Counters::barriers) + total(report, &Counters::warp_barriers) > 0,
            "Your kernel has no barrier, so no thread reads what another one put in shared memory."
            "\nLet each thread store one value there, and read back the value of another.");
}

TEST_CASE("the result is made of the values in shared memory") {
    require_result_comes_through(
        warpsim::Space::shared, [] { check_reversal(8 * segment_size); },
        "Write back what you read from the __shared__ array.");
}

TEST_CASE("a long array is reversed too") { check_reversal(long_length(300'007)); }
