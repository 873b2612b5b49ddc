#include "observers/race_advice.hpp"

#include <fmt/format.h>

namespace warpsim {

std::string race_advice(const Sources& sources, const AccessRecord& earlier,
                        const AccessRecord& later, bool shared, bool one_element, bool overwrites) {
    const bool both_write = earlier.kind != AccessKind::load && later.kind != AccessKind::load;
    if (earlier.is_strong && later.is_strong) {
        return "An atomic with block scope does not exclude other blocks. Use the one without "
               "`_block`.";
    }
    if (earlier.block != later.block && earlier.line == later.line &&
        earlier.kind == AccessKind::store && later.kind == AccessKind::store) {
        return "Two blocks write the same element. Does the index give each thread of the grid its "
               "own, with blockIdx in it? If they must share one, use an atomic.";
    }
    if (earlier.block != later.block) {
        return "Blocks run in any order, and __syncthreads() does not reach across them. Write "
               "results to a second buffer, update a shared element with an atomic, or read it in "
               "a later kernel. Under a lock or a flag, put a __threadfence() before the release.";
    }
    if (!shared && !both_write && !one_element) {
        return "If the kernel updates an array in place from its neighbours, write to a second "
               "buffer instead. Within one block, a __syncthreads() between the two would also do.";
    }
    if (!shared && !one_element && earlier.warp != later.warp && earlier.line == later.line &&
        earlier.kind == AccessKind::store && later.kind == AccessKind::store) {
        return "Two warps write the same element. Does the index give each thread its own, with "
               "all of threadIdx in it? If they must share one, use an atomic.";
    }
    if (earlier.line == later.line || both_write || !shared) {
        return fmt::format(
            "If several threads update one element, use an atomic such as atomicAdd. If one step "
            "uses what the last one wrote, put a {} between the steps{}.",
            earlier.warp == later.warp ? "__syncthreads() or __syncwarp()" : "__syncthreads()",
            earlier.warp == later.warp ? ": even the lanes of one warp need not move in lockstep"
                                       : "");
    }
    if (overwrites && earlier.kind == AccessKind::load &&
        sources.location_of(later.line).line < sources.location_of(earlier.line).line) {
        return "Does the loop need a __syncthreads() before it refills the tile?";
    }
    if (earlier.warp == later.warp) {
        return "Even the lanes of one warp need not move in lockstep. Is a __syncthreads() missing "
               "between them, or a __syncwarp() if only this warp takes part?";
    }
    return "Is a __syncthreads() missing between them?";
}

}  // namespace warpsim
