// How the blocks of a launch fill the GPU.
#pragma once

#include "exec/grid.hpp"
#include "gpu.hpp"

namespace warpsim {

struct Placement {
    Occupancy occupancy;
    double blocks = 0;       // In the grid.
    u64 blocks_in_turn = 0;  // That the busiest multiprocessor runs in all.
    double sharers = 0;      // That many such multiprocessors would run the grid.
    double l1_bytes = 0;     // What shared memory leaves.
    bool fits = true;        // False if the GPU would refuse the launch.
};

Placement place_blocks(const Grid& grid, unsigned registers, const Gpu& gpu);

}  // namespace warpsim
