// A HeatCase for a solver that works in device memory.
#pragma once

#include <course/cuda.hpp>

#include "heat_case.hpp"

inline course::Report check_on_device(heat::Solve* solve, const HeatCase& problem,
                                      std::string_view advice = "") {
    const course::DeviceBuffer<double> field("field", problem.field);
    const course::DeviceBuffer<double> spare("spare", problem.spare);
    const double* result = nullptr;
    course::Report report = course::run_on_device([&] {
        result = solve(field.data(), spare.data(), problem.grid, problem.weights, problem.steps);
    });
    HeatCase::require_a_buffer(result, field.data(), spare.data());
    problem.require_result((result == field.data() ? field : spare).to_host(), advice);
    course::require_sent_to_host_at_most(
        report, 0, "Keep the field on the device, and let kernels take the steps.");
    return report;
}

// The three CUDA exercises time the same problem, so that their figures compare.
inline void time_solver(heat::Solve* solve, const std::string& next_step = "") {
    const HeatShape shape{8192, 8192, 40};
    const auto cells = static_cast<double>(shape.rows * shape.cols);
    // An update takes 7 operations, or 6 with other factors.
    course::expect_work({.bytes_loaded = 8 * cells,
                         .bytes_stored = 8 * cells,
                         .operations = 6 * cells * static_cast<double>(shape.steps),
                         .next_step = next_step});
    {
        // The time does not depend on the values, and an estimate need not wait for random ones.
        const heat::Grid grid{shape.rows, shape.cols, shape.cols + 2};
        const course::DeviceBuffer<double> field("field", (grid.rows + 2) * grid.pitch);
        const course::DeviceBuffer<double> spare("spare", field.size());
        const heat::Weights weights = HeatCase({1, 1, 0}).weights;
        course::time_on_device(
            [&] { solve(field.data(), spare.data(), grid, weights, shape.steps); });
    }
    check_on_device(solve, HeatCase(shape));
}
