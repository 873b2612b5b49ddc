#include "observers/request_cost.hpp"

#include <algorithm>

namespace warpsim {
namespace {

// An aligned wide access fills neighbouring banks, so its first word tells all of its conflicts.
unsigned deepest_bank(const Lanes<u32>& offsets, LaneMask lanes) {
    std::array<u8, bank_count> depth{};
    unsigned deepest = 0;
    while (lanes != 0) {
        const u32 word = offsets[first_lane(lanes)] / bank_bytes;
        lanes &= ~lanes_where([&](unsigned lane) { return offsets[lane] / bank_bytes == word; });
        deepest = std::max<unsigned>(deepest, ++depth[word % bank_count]);
    }
    return deepest;
}

bool pairs_agree(const Lanes<u32>& offsets, LaneMask lanes, unsigned distance) {
    return (lanes & lanes_where([&](unsigned lane) {
                return has_lane(lanes, lane ^ distance) &&
                       offsets[lane] != offsets[lane ^ distance];
            })) == 0;
}

}  // namespace

unsigned distinct_pieces(const Lanes<u32>& offsets, LaneMask lanes, unsigned shift) {
    unsigned count = 0;
    for (; lanes != 0; ++count) {
        const u32 piece = offsets[first_lane(lanes)] >> shift;
        lanes &= ~lanes_where([&](unsigned lane) { return offsets[lane] >> shift == piece; });
    }
    return count;
}

// A pass carries 128 bytes: 32 lanes of 4 bytes, 16 of 8 or 8 of 16. A load whose lanes agree in
// pairs, with their neighbour or with the next but one, fits twice as many lanes in a pass.
unsigned wavefronts(const Lanes<u32>& offsets, LaneMask lanes, unsigned bytes, bool is_store) {
    unsigned width = std::min(warp_size, bank_count * bank_bytes / bytes);
    if (width < warp_size && !is_store &&
        (pairs_agree(offsets, lanes, 1) || pairs_agree(offsets, lanes, 2))) {
        width *= 2;
    }
    unsigned total = 0;
    for (unsigned first = 0; first < warp_size; first += width) {
        total += deepest_bank(offsets, lanes & (low_bits(width) << first));
    }
    return total;
}

}  // namespace warpsim
