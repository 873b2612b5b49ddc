#include <course/cuda.hpp>

#include "first-kernel.hpp"

using namespace course;

namespace {

// Squares n random numbers, checks the result, and returns how it was done.
Report check_squares(int n) {
    // The square of 46,340 still fits in an int. Small cases keep to numbers that are easy to read.
    const std::vector<int> numbers =
        n <= 100 ? random_values<int>(n, 2, 999) : random_values<int>(n, -46'340, 46'340);
    std::vector<int> expected(n);
    for (int i = 0; i < n; ++i) expected[i] = numbers[i] * numbers[i];

    const DeviceBuffer<int> device_numbers("numbers", numbers);
    const DeviceBuffer<int> squares("squares", n);
    Report report = run_on_device([&] { square_all(device_numbers.data(), squares.data(), n); });
    if (simulated()) {
        require(!report.launches.empty(),
                "No kernel ran. square_all has to launch one: name<<<blocks, threads>>>(...);");
        const warpsim::Launch& launch = report.launches.front();
        require(launch.grid.volume() == 1,
                "You launched {} blocks, and the task is to use one.\nThe number of blocks comes "
                "first in <<<...>>>, and the number of threads second.",
                launch.grid.volume());
    }
    require_equal("squares", squares.to_host(), expected);
    return report;
}

}  // namespace

TEST_CASE("each number is squared") {
    for (const int n : {8, 1, 33, 1024}) {
        CAPTURE(n);
        check_squares(n);
    }
}

TEST_CASE("each number has a thread of its own") {
    if (!simulated()) return;
    const int n = 100;
    CAPTURE(n);
    const Report report = check_squares(n);
    require(report.launches.size() == 1, "You launched {} kernels. One can square them all.",
            report.launches.size());
    require(report.launches.front().storing_threads == n,
            "The {} squares were written by {} of your threads.\nThe threads take the place of the "
            "loop: launch n of them, and let each square one number.",
            n, report.launches.front().storing_threads);
    require_chain_at_most(report, 10, "Let each thread read its own number, with no loop.");
}
