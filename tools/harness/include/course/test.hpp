// All that an exercise's test needs, whatever its model. CUDA tests add <course/cuda.hpp>.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include "course/catch.hpp"
#include "course/compare.hpp"
#include "course/floors.hpp"
#include "course/random.hpp"
#include "course/verdict.hpp"
