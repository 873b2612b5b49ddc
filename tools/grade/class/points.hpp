// The points file: which exercises are graded, and what each is worth.
#pragma once

#include <vector>

#include "workspace/recipe.hpp"

namespace course::grade {

struct Assigned {
    const Recipe* recipe;
    double points;
};

// In the order of the course. With an empty path, every exercise is worth 1. A bad line throws.
std::vector<Assigned> read_points(const fs::path& file, const std::vector<Recipe>& exercises);

}  // namespace course::grade
