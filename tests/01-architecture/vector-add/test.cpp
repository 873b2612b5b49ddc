#include <course/cuda.hpp>

#include "vector-add.hpp"

using namespace course;

namespace {

// Adds two random vectors of length n, checks the sum, and returns how it was done.
Report check_sum(int n) {
    const std::vector<float> a = random_values<float>(n, -100, 100);
    const std::vector<float> b = random_values<float>(n, -100, 100);
    std::vector<float> expected(n);
    for (int i = 0; i < n; ++i) expected[i] = a[i] + b[i];

    const DeviceBuffer<float> device_a("a", a);
    const DeviceBuffer<float> device_b("b", b);
    const DeviceBuffer<float> sum("sum", n);
    Report report =
        run_on_device([&] { vector_add(device_a.data(), device_b.data(), sum.data(), n); });
    // One addition rounds the same way on every device, so there is no tolerance.
    require_equal("sum", sum.to_host(), expected);
    return report;
}

}  // namespace

TEST_CASE("each element of sum is a + b") {
    for (const int n : sizes({256, 1024, 257, 1, 255, 10'007}, {20'000'003})) {
        CAPTURE(n);
        check_sum(n);
    }
}

TEST_CASE("each element has a thread of its own") {
    if (!simulated()) return;
    const int n = 5000;
    CAPTURE(n);
    const Report report = check_sum(n);
    require(report.launches.size() == 1, "You launched {} kernels. One grid can cover it all.",
            report.launches.size());

    const warpsim::Launch& launch = report.launches.front();
    require(launch.storing_threads >= n,
            "The {} elements were written by {} of your threads.\nThe grid takes the place of the "
            "loop: give each element a thread.",
            n, launch.storing_threads);
    const std::uint64_t enough = n / launch.block.volume() + 1;
    require(launch.grid.volume() <= enough + 1,
            "You launched {} blocks of {} threads, where {} are enough.\nThe first number in "
            "<<<...>>> counts blocks, not threads.",
            launch.grid.volume(), launch.block.volume(), enough);
}

TEST_CASE("long vectors are added too") {
    const int n = long_length();
    CAPTURE(n);
    check_sum(n);
}
