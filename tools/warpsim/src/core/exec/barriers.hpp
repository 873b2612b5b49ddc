// Where lanes wait for each other: block barriers, and warp-wide operations with a member mask.
#pragma once

#include "exec/grid.hpp"

namespace warpsim {

// A barrier's inputs are its number, its thread count and, for a reduction, a predicate.
void arrive_at_barrier(const Step& step, Path& path);
void release_barriers(Grid& grid, Block& block);

// A collective's last input is its member mask. True if the path has passed it and goes on.
bool arrive_at_collective(const Step& step, Path& path);
void retry_collectives(Grid& grid, Warp& warp);

void break_deadlock(Grid& grid, Block& block);

inline const LaneMask* member_masks(const Step& step) {
    return step.frame->slots[step.op->in.back().slot].words.data();
}

}  // namespace warpsim
