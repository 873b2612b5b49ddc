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
