// The checks that heat-omp-target and heat-openacc share.
#pragma once

#include <course/directives.hpp>

#include "heat_case.hpp"

inline course::directives::Report check_offloaded(heat::Solve* solve, HeatCase& problem,
                                                  std::string_view advice) {
    namespace directives = course::directives;
    const double* result = nullptr;
    directives::Report report = directives::run(
        {directives::array("field", problem.field), directives::array("spare", problem.spare)},
        [&] {
            result = solve(problem.field.data(), problem.spare.data(), problem.grid,
                           problem.weights, problem.steps);
        });
    HeatCase::require_a_buffer(result, problem.field.data(), problem.spare.data());
    problem.require_result(result == problem.field.data() ? problem.field : problem.spare, advice);
    return report;
}

inline void check_offloaded_results(heat::Solve* solve) {
    constexpr std::string_view narrow = "a narrow field has little to share out along one side";
    const course::OptOut any_threads(course::Floor::many_threads, narrow);
    const course::OptOut any_teams(course::Floor::many_blocks, narrow);
    // The first two are large enough for a fault to name its array.
    for (const auto& [rows, cols, steps] : course::sizes<HeatShape>(
             {{70, 67, 2}, {67, 70, 3}, {4, 5, 0}, {1, 1, 1}, {1, 4099, 2}, {4099, 1, 2}},
             {{2001, 3003, 21}, {300'001, 3, 2}})) {
        CAPTURE(rows, cols, steps);
        HeatCase problem({rows, cols, steps});
        check_offloaded(solve, problem,
                        "After an odd number of steps the result is in the buffer that began as "
                        "`spare`.\nIs that the one that comes back? And did its ghost cells reach "
                        "the device?");
    }
}

inline void check_offloaded_goals(heat::Solve* solve) {
    namespace directives = course::directives;
    HeatCase problem({130, 520, 2});
    const directives::Report report = check_offloaded(solve, problem, "");
    directives::require_on_device(report, 2 * static_cast<std::size_t>(problem.updates()));
    directives::require_parallel(report);

    HeatCase longer({70, 67, 12});
    directives::require_traffic_at_most(
        check_offloaded(solve, longer, ""), 4 * longer.field.size() * sizeof(double),
        "Map both fields once, outside the loop over the steps. Neither needs to travel more than\n"
        "once each way.");
}
