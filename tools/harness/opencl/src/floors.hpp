#pragma once

#include "course/opencl.hpp"

namespace course::opencl {

// Fails if the run misses a floor that applies. `source` is the test's kernel file, if it has one.
void require_floors(const Accesses& accesses, const Source& source);

}  // namespace course::opencl
