// What differs between the grading device and a real GPU. Each has a source file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "course/directives.hpp"

namespace course::directives::detail {

Report observe(const std::vector<Array>& arrays, const std::function<void()>& work);

// Whether the grading device saw the run.
bool observed();

// Whether goals can be checked: false on a GPU. Skips where they ought to be, and cannot.
bool goals_apply();

std::string where(offload::Location location);

}  // namespace course::directives::detail
