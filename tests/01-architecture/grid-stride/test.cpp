#include <course/cuda.hpp>

#include "grid-stride.hpp"

using namespace course;

namespace {

struct Shape {
    int n;
    int blocks;
    int block_size;
};

// Scales n random values, checks the result, and returns how it was done.
Report check_scale(int n, int blocks, int block_size) {
    // In place, and with nothing near 0 or 1, so that an element done twice or never is wrong.
    const auto factor = random_value<float>(2, 3);
    std::vector<float> expected = random_values<float>(n, 1, 100);
    const DeviceBuffer<float> values("values", expected);
    for (float& value : expected) value *= factor;

    Report report = run_on_device([&] { scale(values.data(), factor, n, blocks, block_size); });
    // One multiplication rounds the same way on every device, so there is no tolerance.
    require_equal("values", values.to_host(), expected,
                  {.advice = "Each element must be multiplied once, by exactly one thread."});
    if (simulated()) {
        require(report.launches.size() == 1 &&
                    report.launches.front().grid.volume() == static_cast<unsigned>(blocks) &&
                    report.launches.front().block.volume() == static_cast<unsigned>(block_size),
                "Launch once, with the grid that the caller asked for. The kernel has to cope.");
    }
    return report;
}

}  // namespace

TEST_CASE("any grid covers any length") {
    const std::vector<Shape> shapes = sizes<Shape>({{14, 2, 3},
                                                    {1, 1, 1},
                                                    {100, 1, 1},
                                                    {1, 4, 64},
                                                    {257, 1, 256},
                                                    {512, 2, 256},
                                                    {1000, 30, 96},
                                                    {10'007, 7, 96}},
                                                   {{20'000'003, 264, 256}});
    for (const auto& [n, blocks, block_size] : shapes) {
        INFO("n = " << n << ", " << blocks << " blocks of " << block_size);
        check_scale(n, blocks, block_size);
    }
}

TEST_CASE("the threads share the work") {
    if (!simulated()) return;
    const int blocks = 4;
    const int block_size = 64;
    const int part = 10;
    const int n = blocks * block_size * part + 3;
    CAPTURE(n, blocks, block_size);
    const Report report = check_scale(n, blocks, block_size);
    const std::uint64_t busiest = report.launches.front().max_stores_per_thread;
    require(busiest <= std::uint64_t{2} * part,
            "Your busiest thread wrote {} elements. An even share is {} or {}.", busiest, part,
            part + 1);
    require_threads_at_least(report, blocks * block_size / 8.0);
}

TEST_CASE("a thread takes as many turns as the length needs") {
    const int n = 300'007;
    INFO("n = " << n << ", 2 blocks of 32");
    check_scale(n, 2, 32);
}
