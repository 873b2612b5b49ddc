#include <course/openmp.hpp>
#include <set>

#include "first_stores.hpp"
#include "heat-openmp.hpp"
#include "heat_case.hpp"

using namespace course;

extern "C" void omp_set_num_threads(int threads);
extern "C" void omp_set_dynamic(int enabled);

namespace {

constexpr int threads = 4;
constexpr std::string_view pointer_advice =
    "Did the threads swap their own copies of the pointers, or the ones that you return? Did they "
    "all swap the same pair?";

void check(const HeatShape& shape) {
    const std::int64_t rows = shape.rows;
    const std::int64_t cols = shape.cols;
    const std::int64_t steps = shape.steps;
    CAPTURE(rows, cols, steps);
    HeatCase problem(shape);
    const double* result = nullptr;
    const bool finished = openmp::run({{"field", problem.field}, {"spare", problem.spare}}, [&] {
        result = heat::solve_openmp(problem.field.data(), problem.spare.data(), problem.grid,
                                    problem.weights, problem.steps);
    });
    if (!finished) return;
    HeatCase::require_a_buffer(result, problem.field.data(), problem.spare.data());
    problem.require_result(result == problem.field.data() ? problem.field : problem.spare,
                           pointer_advice);
}

}  // namespace

TEST_CASE("the threads share the work of each step, with no race") {
    if (!openmp::simulated()) return;
    omp_set_num_threads(threads);
    check({16384, 8, 2});
}

TEST_CASE("the threads share out the rows of a step") {
    if (openmp::simulated()) return;  // FirstStores needs real threads.
    omp_set_dynamic(0);
    omp_set_num_threads(threads);
    HeatCase problem({16384, 8, 1});
    FirstStores stores(problem.spare, threads);
    const double* result = heat::solve_openmp(problem.field.data(), stores.data(), problem.grid,
                                              problem.weights, problem.steps);

    const std::vector<std::int64_t> cells = stores.cells();
    require(cells.size() > 1,
            "{} threads were available, and {} wrote to the field at a time.\n`omp for` shares a "
            "loop among the threads of a team, and only `omp parallel` makes a team.\nInside "
            "`critical` or `single`, only one thread runs at a time.",
            threads, cells.empty() ? "none" : "only one");
    require(std::set(cells.begin(), cells.end()).size() > 1,
            "All {} threads began with the same cell, so each does the whole step. `omp parallel` "
            "alone repeats the work: `omp for` divides it.",
            cells.size());
    const auto [low, high] = std::ranges::minmax(cells);
    require(low / problem.grid.pitch != high / problem.grid.pitch,
            "All {} threads began in the same row. They would have to meet after every row: share "
            "out the outer loop instead.",
            cells.size());
    HeatCase::require_a_buffer(result, problem.field.data(), stores.data());
    problem.require_result(result == stores.data() ? stores.values() : problem.field,
                           pointer_advice);
}

TEST_CASE("no thread starts a step before the last one is complete") {
    if (openmp::simulated()) return;
    HeatCase problem({16384, 8, 3});
    FirstStores stores(problem.spare, threads);
    const double* result = heat::solve_openmp(problem.field.data(), stores.data(), problem.grid,
                                              problem.weights, problem.steps);
    HeatCase::require_a_buffer(result, problem.field.data(), stores.data());
    problem.require_result(result == stores.data() ? stores.values() : problem.field,
                           "The test held one thread up. Does anything make the others wait for "
                           "it before the next step? Are the pointers swapped once for each step?");
}

TEST_CASE("the field is right for any shape and any number of threads") {
    const OptOut any_share(Floor::many_threads, "a small field may be left to one thread");
    for (const int team : {1, 3, 8}) {
        CAPTURE(team);
        omp_set_num_threads(team);
        for (const HeatShape& shape : std::vector<HeatShape>{
                 {1, 1, 1}, {4, 5, 0}, {2, 9, 2}, {7, 1, 3}, {57, 130, 10}, {3, 4099, 1}}) {
            check(shape);
        }
    }
}
