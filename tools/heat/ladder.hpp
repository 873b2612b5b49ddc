// `course heat --estimate`: how fast the CUDA back ends would be on a GPU.
#pragma once

#include <vector>

#include "options.hpp"
#include "programs.hpp"

namespace heat {

// Checks each of `entries` that runs on warpsim on a small grid, and prints its estimate for the
// real one. With --bench-samples, it prints only a course::estimate_line, for ./course bench.
void estimate_ladder(Programs& programs, std::vector<Entry> entries, const Options& options);

}  // namespace heat
