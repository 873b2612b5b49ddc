#include <course/cuda.hpp>

#include "heat-cuda.hpp"
#include "heat_device_case.hpp"

using namespace course;

namespace {

void check(const std::vector<HeatShape>& shapes, std::string_view advice) {
    for (const HeatShape& shape : shapes) {
        const std::int64_t rows = shape.rows;
        const std::int64_t cols = shape.cols;
        const std::int64_t steps = shape.steps;
        CAPTURE(rows, cols, steps);
        check_on_device(heat::solve_cuda, HeatCase(shape), advice);
    }
}

}  // namespace

TEST_CASE("one step updates the whole interior and no ghost cell") {
    check({{1, 1, 1}, {1, 70, 1}, {70, 1, 1}, {16, 64, 1}, {17, 257, 1}, {33, 256, 1}},
          "The interior is rows 1 to `rows` and columns 1 to `cols`. Do your blocks reach the last "
          "of each?");
}

TEST_CASE("any number of steps gives the right field") {
    check(sizes<HeatShape>({{4, 5, 0}, {4, 5, 2}, {45, 131, 7}}, {{2001, 3003, 21}}),
          "One step is right, so look at which buffer each launch reads, and which you return.");
}

TEST_CASE("the work is spread over many threads, whose accesses are coalesced") {
    const HeatCase problem({96, 510, 1});
    const Report report = check_on_device(heat::solve_cuda, problem);
    if (!simulated()) return;

    std::uint64_t threads = 0;
    for (const warpsim::Launch& launch : report.launches) {
        threads = std::max(threads, launch.storing_threads);
    }
    require(threads >= 1000, "Only {} threads wrote to a field of {} cells. A GPU needs far more.",
            threads, problem.updates());
    require_threads_at_least(report, 250);

    const Metric waste{"bytes moved for each byte used",
                       {&Counters::global_load_sectors, &Counters::global_store_sectors},
                       {&Counters::global_load_bytes, &Counters::global_store_bytes},
                       1.0 / 32};
    require_at_most(report, waste, 1.5,
                    "Let threadIdx.x run along a row, in blocks at least 16 threads wide.");
}

TEST_CASE("a field may have more rows than a launch has blocks in y") {
    check(sizes<HeatShape>({{270'000, 1, 1}}, {{2'200'000, 3, 2}}),
          "gridDim.y is at most 65,535. Let each thread stride down the rows.");
}

TEST_CASE("a field may be very wide, and may take many steps") {
    check({{2, 70'001, 1}, {3, 4, 301}},
          "Do the grid and the number of launches follow the input?");
}

TEST_CASE("40 steps on 8,192 x 8,192 cells", "[.time]") { time_solver(heat::solve_cuda); }
