// What one warp's request costs the memory system.
#pragma once

#include "exec/access.hpp"

namespace warpsim {

constexpr unsigned sector_bytes = 32;
constexpr unsigned bank_count = 32;
constexpr unsigned bank_bytes = 4;

// How many different pieces of 2^`shift` bytes the lanes start in.
unsigned distinct_pieces(const Lanes<u32>& offsets, LaneMask lanes, unsigned shift);

// How many passes shared memory needs: each pass takes at most one word from each bank.
unsigned wavefronts(const Lanes<u32>& offsets, LaneMask lanes, unsigned bytes, bool is_store);

// Most instructions repeat one pattern of addresses from warp to warp, moved along by whole units.
class CostCache {
public:
    // Calls `compute` unless the instruction's last request had the same pattern.
    template <class Compute>
    unsigned find(const Access& access, const Lanes<u32>& offsets, u32 unit, Compute compute) {
        const Instruction* op = access.step->op;
        const StateSpace space = access.region().space;
        Pattern& last = patterns_[reinterpret_cast<u64>(op) / sizeof *op % patterns_.size()];
        const u32 shift = offsets[0] - last.offsets[0];
        u32 difference = shift % unit;
        for (unsigned lane = 0; lane < warp_size; ++lane)
            difference |= (offsets[lane] - last.offsets[lane]) ^ shift;
        if (difference != 0 || last.op != op || last.lanes != access.lanes || last.space != space)
            last = {op, space, access.lanes, compute(), offsets};
        return last.cost;
    }

private:
    struct Pattern {
        const Instruction* op = nullptr;
        StateSpace space = StateSpace::generic;
        LaneMask lanes = 0;
        unsigned cost = 0;
        Lanes<u32> offsets{};
    };

    std::array<Pattern, 256> patterns_{};
};

}  // namespace warpsim
