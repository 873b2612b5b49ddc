#include <course/opencl.hpp>

#include "heat-opencl.hpp"
#include "heat_case.hpp"

using namespace course;

namespace {

opencl::Trace check(const HeatCase& problem, std::string_view advice) {
    // Never destroyed, like the session.
    static const auto* const program =
        new cl::Program(opencl::build(source_path("heat-opencl.cl")));
    const cl::Buffer field = opencl::to_device(problem.field);
    const cl::Buffer spare = opencl::to_device(problem.spare);
    cl::Buffer result;
    opencl::Trace trace = opencl::run([&] {
        result = heat::solve_opencl(opencl::session().queue, *program, field, spare, problem.grid,
                                    problem.weights, problem.steps);
    });
    require(result() == field() || result() == spare(),
            "The solver returned neither `field` nor `spare`.");
    problem.require_result(opencl::to_host<double>(result), advice);
    const std::size_t copied = std::max(trace.bytes_read(), trace.accesses.flow.bytes_seen_by_host);
    require(copied == 0,
            "The solver copied {} bytes to the host. The field is to stay on the device.", copied);
    return trace;
}

void check(const std::vector<HeatShape>& shapes, std::string_view advice) {
    if (opencl::session().device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() == 0) {
        skip("needs an OpenCL device with double precision");
    }
    for (const HeatShape& shape : shapes) {
        const std::int64_t rows = shape.rows;
        const std::int64_t cols = shape.cols;
        const std::int64_t steps = shape.steps;
        CAPTURE(rows, cols, steps);
        check(HeatCase(shape), advice);
    }
}

}  // namespace

TEST_CASE("one step updates the whole interior and no ghost cell") {
    check(opencl::driver_sizes<HeatShape>(
              {{1, 1, 1}, {4, 3, 1}, {17, 5, 1}, {2, 128, 1}, {1, 257, 1}},
              {{70'001, 1, 1}, {1, 70'001, 1}}),
          "The interior is rows 1 to `rows` and columns 1 to `cols`. Does the global range reach\n"
          "the last of each? Do `north` and the centre move down with the work-item?");
}

TEST_CASE("any number of steps gives the right field") {
    check(opencl::driver_sizes<HeatShape>({{4, 5, 0}, {4, 5, 2}, {7, 19, 3}}, {{9, 11, 261}},
                                          {{2001, 3003, 21}, {2'200'000, 3, 2}}),
          "One step is right. A kernel keeps the arguments that it was last given: set the two\n"
          "buffers again before each launch.");
}

TEST_CASE("work-items lie along a row, and each reuses what it has read") {
    const HeatCase problem({8, 255, 1});
    const opencl::Trace trace = check(problem, "");
    for (const opencl::Command& launch : trace.launches()) {
        require(launch.chose_local && launch.local[0] >= 16,
                "Choose the work-group size yourself, with at least 16 work-items in dimension 0.\n"
                "Left to itself, a driver must find a size that divides the global range.");
        require(launch.global[0] >= 64 && launch.global[0] > launch.global[1],
                "For 8 rows of 255 cells, the global range is {} x {}. Dimension 0 varies fastest\n"
                "within a warp, so let it run along the row.",
                launch.global[0], launch.global[1]);
    }
    opencl::require_at_most(
        "bytes of global memory read for each update",
        trace.total(&opencl::Counts::global_load_bytes) / problem.updates(), 30,
        "One cell's south is the next one's centre, and then its north. Keep them in variables.");
    // 64 work-items, which is the fewest that may be launched, would have 1.6% each.
    opencl::require_at_most("percentage of the accesses made by the busiest work-item",
                            trace.accesses.item_percent(), 5,
                            "Give each work-item one column of a few rows.");
    for (const opencl::Spread& launch : trace.accesses.launches) {
        opencl::require_at_most(
            "cells between the results of neighbours in dimension 0",
            static_cast<double>(launch.store_stride) / sizeof(double), 16,
            "Let get_global_id(0) choose the column, and get_global_id(1) the rows.");
    }
}

TEST_CASE("several work-groups share a large field") {
    // Oclgrind is too slow for a field that is both tall and wide, and a driver cannot tell which
    // groups work. So one shows that the groups along a row work, and the other that they exist.
    const bool simulated = opencl::session().on_oclgrind;
    const opencl::Trace trace =
        check(HeatCase(simulated ? HeatShape{1, 1500, 1} : HeatShape{150, 1100, 1}), "");
    require(!trace.launches().empty(), "No kernel was launched.");
    constexpr std::string_view advice =
        "A work-group runs on only one compute unit. Let the global range grow with the field, and "
        "give each group its own cells.";
    const opencl::Command launch =
        std::ranges::max(trace.launches(), {}, &opencl::Command::work_items);
    require(simulated || launch.work_items() > launch.group_size(),
            "For 150 rows of 1100 cells, you launch only one work-group.\n{}", advice);
    if (launch.global[0] >= 3 * launch.local[0]) {
        opencl::require_at_most("percentage of the accesses made by the busiest work-group",
                                trace.accesses.group_percent(), 80, advice);
    }
}
