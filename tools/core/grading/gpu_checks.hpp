// What an author checks on a real GPU, outside ctest. Both print what they find.
#pragma once

#include <string>
#include <vector>

#include "grading/verdict.hpp"
#include "system/timings.hpp"
#include "workspace/recipe.hpp"

namespace course {

// Runs the solution under each of compute-sanitizer's tools, at the sizes that warpsim gets.
Outcome sanitize_solution(const Recipe& recipe, const std::string& sanitizer);

// Runs the test's [.time] case, which also checks its result, on the starter and the solution.
// Adds to `timings` each of the two that was right.
Outcome time_solution(const Recipe& recipe, std::vector<Timing>& timings);

}  // namespace course
