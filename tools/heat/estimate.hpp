// What the program of a CUDA back end does for --estimate, on warpsim.
#pragma once

#include "problem.hpp"

namespace heat {

// Prints warpsim's account of the launches, and then a course::estimate_line for all the steps. The
// fields are never filled, so that they take no memory, and the result is not checked.
void print_estimate(Solve* solve, const Problem& problem, std::int64_t steps);

}  // namespace heat
