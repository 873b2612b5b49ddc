#include "placement.hpp"

#include <algorithm>
#include <cmath>

#include "exec/occupancy.hpp"

namespace warpsim {

Placement place_blocks(const Grid& grid, unsigned registers, const Gpu& gpu) {
    Placement placed{.blocks = static_cast<double>(grid.setup.grid.volume())};
    placed.blocks_in_turn = static_cast<u64>(std::ceil(placed.blocks / gpu.multiprocessors));
    placed.sharers = placed.blocks / static_cast<double>(placed.blocks_in_turn);

    const MultiprocessorLimits limits{static_cast<u64>(gpu.threads_per_multiprocessor),
                                      static_cast<u64>(gpu.blocks_per_multiprocessor),
                                      static_cast<u64>(gpu.registers_per_multiprocessor),
                                      static_cast<u64>(gpu.shared_bytes_per_multiprocessor)};
    const BlockNeeds needs{grid.setup.block.volume(), registers,
                           grid.kernel.static_shared_bytes + grid.setup.dynamic_shared_bytes};
    const std::array<u64, 4> allowed = blocks_allowed(limits, needs);
    const auto* const fewest = std::ranges::min_element(allowed);
    placed.fits = *fewest > 0;
    const u64 blocks = std::clamp<u64>(*fewest, 1, placed.blocks_in_turn);
    placed.occupancy = {.warps = static_cast<unsigned>(blocks * needs.warps()),
                        .max_warps = static_cast<unsigned>(limits.threads / warp_size),
                        .blocks = static_cast<unsigned>(blocks),
                        .registers = registers,
                        .capped_by = blocks < *fewest
                                         ? OccupancyCap::grid
                                         : static_cast<OccupancyCap>(fewest - allowed.begin())};
    placed.l1_bytes =
        std::max(gpu.l1_bytes - static_cast<double>(blocks * needs.allocated_shared_bytes()),
                 gpu.l1_bytes / 8);
    return placed;
}

}  // namespace warpsim
