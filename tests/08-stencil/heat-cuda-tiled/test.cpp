#include <course/cuda.hpp>

#include "heat-cuda-tiled.hpp"
#include "heat_device_case.hpp"

using namespace course;

namespace {

void check(const std::vector<HeatShape>& shapes, std::string_view advice) {
    for (const HeatShape& shape : shapes) {
        const std::int64_t rows = shape.rows;
        const std::int64_t cols = shape.cols;
        const std::int64_t steps = shape.steps;
        CAPTURE(rows, cols, steps);
        check_on_device(heat::solve_cuda_tiled, HeatCase(shape), advice);
    }
}

}  // namespace

TEST_CASE("one step is right inside one tile") {
    check({{1, 1, 1}, {5, 40, 1}, {16, 63, 1}},
          "patch[y][x] is cell (top - 1 + y, left - 1 + x). Ghost cells are loaded, never stored.");
}

TEST_CASE("tiles see their neighbours' cells") {
    check(sizes<HeatShape>({{17, 64, 1}, {70, 1, 1}, {4, 5, 0}, {35, 131, 3}},
                           {{2001, 3003, 21}, {2'200'000, 3, 2}}),
          "One tile is right, so look at the halo: a row or a column on each of the four sides.");
}

TEST_CASE("each cell comes from global memory about once, and then from shared memory") {
    const HeatCase problem({64, 255, 1});
    const Report report = check_on_device(heat::solve_cuda_tiled, problem);
    require_at_most(report,
                    {"bytes of global memory read for each update",
                     {&Counters::global_load_bytes},
                     {},
                     problem.updates()},
                    12, "Load the patch once, and take all five values of an update from it.");
    require_at_least(report,
                     {"shared memory load requests for each 32 updates",
                      {&Counters::shared_load_requests},
                      {},
                      problem.updates() / 32},
                     1, "This exercise is about shared memory: read the neighbours from `patch`.");
    require_at_most(report,
                    {"bytes moved for each byte used",
                     {&Counters::global_load_sectors, &Counters::global_store_sectors},
                     {&Counters::global_load_bytes, &Counters::global_store_bytes},
                     1.0 / 32},
                    1.5, "Let neighbouring threads load neighbouring cells of a row of the patch.");
    require_lanes_in_arithmetic(report, 8, "Let each thread update its own cells of the tile.");
    for (const warpsim::Launch& launch : report.launches) {
        // This leaves room for threads that only load the halo, and for tiles past the edge.
        const std::uint64_t threads = launch.grid.volume() * launch.block.volume();
        require(6 * launch.storing_threads >= threads,
                "Only {} of your {} threads store a cell.\nLet all warps of a block update cells.",
                launch.storing_threads, threads);
    }
}

TEST_CASE("the updates use the values in shared memory") {
    require_result_comes_through(
        warpsim::Space::shared,
        [] {
            check({{17, 64, 1}}, "");
        },
        "Take the five values of each update from `patch`.");
}

TEST_CASE("a field may be very wide or very tall, and may take many steps") {
    check({{2, 9001, 1}, {4201, 1, 1}, {3, 4, 131}}, "Keep the launches as they were given.");
}

TEST_CASE("40 steps on 8,192 x 8,192 cells", "[.time]") { time_solver(heat::solve_cuda_tiled); }
