#include <course/cuda.hpp>

#include "round-trip.hpp"

using namespace course;

namespace {

// Runs saxpy on random vectors of length n, checks the result, and returns how it was done.
Report check_saxpy(int n) {
    const auto a = random_value<float>(2, 5);
    const std::vector<float> x = random_values<float>(n, -100, 100);
    std::vector<float> y = random_values<float>(n, -100, 100);

    // A product and a sum round once each at most, and neither is larger than |ax| + |y|.
    std::vector<double> expected(n);
    Tolerance tolerance{.each = std::vector<double>(n)};
    for (int i = 0; i < n; ++i) {
        const double product = double{a} * x[i];
        expected[i] = product + y[i];
        tolerance.each[i] = 2 * unit_roundoff<float> * (std::abs(product) + std::abs(y[i]));
    }

    const std::vector<float> before = y;
    Report report = run_on_device([&] { saxpy(a, x.data(), y.data(), n); });
    require(y != before, "y has not changed. The result has to be copied back from the device.");
    require_close("y", y, expected, tolerance);
    return report;
}

}  // namespace

TEST_CASE("y becomes a * x + y") {
    for (const int n : sizes({1000, 1, 257, 10'007}, {20'000'003})) {
        CAPTURE(n);
        check_saxpy(n);
    }
}

TEST_CASE("the inputs go to the device once, and only the result comes back") {
    if (!simulated()) return;
    const int n = 1000;
    CAPTURE(n);
    const Report report = check_saxpy(n);
    const std::uint64_t bytes = n * sizeof(float);
    require(total(report, &Counters::global_store_bytes) >= bytes &&
                total(report, &Counters::float_operations) >= n,
            "The result was not computed by a kernel. Leave the arithmetic to scale_and_add.");
    require(report.bytes_to_device == 2 * bytes,
            "You copied {} bytes to the device. x and y together are {}.", report.bytes_to_device,
            2 * bytes);
    require(report.bytes_to_host == bytes,
            "You copied {} bytes back. Only y has changed, and it is {}.", report.bytes_to_host,
            bytes);
}

TEST_CASE("y is what the kernel computed") {
    require_result_comes_through(
        warpsim::Space::global, [] { check_saxpy(1000); },
        "So the host computed it. Copy the kernel's result back into y, and leave it as it is.");
}

TEST_CASE("long arrays work too") {
    const int n = long_length();
    CAPTURE(n);
    check_saxpy(n);
}

TEST_CASE("all device memory has been freed") { require_no_leaks(); }
