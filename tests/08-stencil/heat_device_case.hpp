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
    const HeatCase problem({4096, 4096, 40});
    const course::DeviceBuffer<double> field("field", problem.field);
    const course::DeviceBuffer<double> spare("spare", problem.spare);
    // An update takes 7 operations, or 6 with other factors.
    course::expect_work({.bytes_loaded = 8 << 24,
                         .bytes_stored = 8 << 24,
                         .operations = 6 * problem.updates(),
                         .next_step = next_step});
    course::time_on_device(
        [&] { solve(field.data(), spare.data(), problem.grid, problem.weights, problem.steps); });
    check_on_device(solve, problem);  // The timed calls each went on from the call before.
}
