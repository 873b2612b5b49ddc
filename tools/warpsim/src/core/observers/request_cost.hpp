// What one warp's request costs the memory system.
#pragma once

#include "base/lanes.hpp"

namespace warpsim {

constexpr unsigned sector_bytes = 32;
constexpr unsigned bank_count = 32;
constexpr unsigned bank_bytes = 4;

// How many different pieces of 2^`shift` bytes the lanes start in.
unsigned distinct_pieces(const Lanes<u32>& offsets, LaneMask lanes, unsigned shift);

// How many passes shared memory needs: each pass takes at most one word from each bank.
unsigned wavefronts(const Lanes<u32>& offsets, LaneMask lanes, unsigned bytes, bool is_store);

}  // namespace warpsim
