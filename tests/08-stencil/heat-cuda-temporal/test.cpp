#include <course/cuda.hpp>

#include "heat-cuda-temporal.hpp"
#include "heat_device_case.hpp"

using namespace course;

namespace {

void check(const std::vector<HeatShape>& shapes, std::string_view advice) {
    for (const HeatShape& shape : shapes) {
        const std::int64_t rows = shape.rows;
        const std::int64_t cols = shape.cols;
        const std::int64_t steps = shape.steps;
        CAPTURE(rows, cols, steps);
        check_on_device(heat::solve_cuda_temporal, HeatCase(shape), advice);
    }
}

}  // namespace

TEST_CASE("one step is right on a small field") {
    check({{1, 1, 1}, {3, 6, 1}, {6, 3, 1}},
          "Check the step itself, which row each level works on, and that the levels from `steps` "
          "up change nothing.");
}

TEST_CASE("the boundary stays fixed through several steps") {
    check(
        {{1, 1, 2}, {5, 6, 3}, {6, 5, 8}, {20, 21, 8}},
        "One step is right. A ghost cell must keep its value at every level, not only in memory.");
}

TEST_CASE("any number of steps gives the right field") {
    check({{4, 5, 0}, {9, 4, 7}, {9, 4, 9}, {4, 9, 16}, {11, 12, 37}},
          "A few steps are right. Look at the last launch, and at the buffer that you return.");
}

TEST_CASE("tiles join without a seam") {
    check(sizes<HeatShape>({{3, 47, 8}, {3, 48, 8}, {10, 193, 9}, {129, 2, 8}, {262, 50, 8}},
                           {{2001, 3003, 21}, {2'200'000, 3, 9}, {3, 2'200'000, 9}}),
          "A small field is right. After `depth` steps, `depth` cells on each side of what a warp "
          "loaded are wrong: it must store none of them.");
}

TEST_CASE("several steps share one trip through global memory") {
    const HeatCase problem({150, 286, 24});
    const Report report = check_on_device(heat::solve_cuda_temporal, problem);
    const Metric traffic{"global bytes per update",
                         {&Counters::global_load_bytes, &Counters::global_store_bytes},
                         {},
                         problem.updates()};
    require_at_most(report, traffic, 4,
                    "A trip costs 16 bytes a cell, and more for the halo. Take more steps in each "
                    "launch, and keep the levels between out of global memory.");
    if (simulated()) {
        note(fmt::format("{:.2f} global bytes per update; one step per launch needs 16 or more.",
                         measure(report, traffic)));
    }
}

TEST_CASE("a field may be very wide or very tall, and may take many steps") {
    check({{2, 4201, 9}, {1101, 2, 9}, {3, 4, 301}},
          "Do the grid and the number of launches follow the input?");
}

TEST_CASE("40 steps on 8,192 x 8,192 cells", "[.time]") {
    time_solver(heat::solve_cuda_temporal,
                "Give each lane 4 columns, so that less of a warp's work is halo. Then load each "
                "row a few turns before you need it.");
}
