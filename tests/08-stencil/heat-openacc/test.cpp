#include "heat-openacc.hpp"
#include "heat_directive_case.hpp"

TEST_CASE("any number of steps gives the right field") {
    check_offloaded_results(heat::solve_openacc);
}

TEST_CASE("the steps run in parallel on the device, and the fields stay there") {
    check_offloaded_goals(heat::solve_openacc);
}

TEST_CASE("gangs do not take the columns while lanes take the rows") {
    const course::OptOut few_rows(course::Floor::many_threads, "4 rows are little to share out");
    HeatCase problem({4, 1031, 1});
    const course::directives::Report report = check_offloaded(heat::solve_openacc, problem, "");
    for (const offload::Launch& launch : report.launches) {
        if (!report.matters(launch)) continue;
        course::require(
            launch.teams_with_work <= 4 || launch.threads_with_work > 4 * launch.teams_with_work,
            "With 4 rows and 1031 columns, {} gangs have work, but only 4 lanes in each.\nSo "
            "neighbouring lanes are in different rows, and their loads are far apart.\nGive the "
            "columns to `vector`.",
            launch.teams_with_work);
    }
}
