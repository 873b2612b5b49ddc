// Shuffles, votes, matches and reductions across a warp.
#include <algorithm>

#include "exec/registers.hpp"
#include "isa/decoder.hpp"
#include "program/next_use.hpp"

namespace warpsim {
namespace {

void shuffle(Exchange& all) {
    const CollectiveMode::Shuffle mode = all.op->collective_mode.shuffle;
    all.is_shuffle = true;
    for (const unsigned lane : each_lane(all.lanes)) {
        const auto own = static_cast<int>(lane);
        const auto distance = static_cast<int>(all.in[1][lane] & 31);
        const auto segment = static_cast<int>(all.in[2][lane] >> 8 & 31);
        const int bound = (own & segment) | (static_cast<int>(all.in[2][lane] & 31) & ~segment);
        const int wanted = std::array{own - distance, own + distance, own ^ distance,
                                      (own & segment) | (distance & ~segment)}[index_of(mode)];
        const bool in_range =
            mode == CollectiveMode::Shuffle::up ? wanted >= bound : wanted <= bound;
        const unsigned source = in_range ? wanted : own;
        all.source[lane] = source;
        all.out[lane] = has_lane(all.lanes, source) ? all.in[0][source] : 0;
        if (in_range) all.flags |= lane_bit[lane];
    }
}

// Calls `visit` once for each set of lanes that gave the same mask.
template <class Visit>
void for_each_group(const Exchange& all, Visit visit) {
    for (LaneMask rest = all.lanes; rest != 0;) {
        const LaneMask members = all.members[first_lane(rest)];
        const LaneMask group =
            rest & lanes_where([&](unsigned lane) { return all.members[lane] == members; });
        visit(group);
        rest &= ~group;
    }
}

void vote(Exchange& all) {
    for_each_group(all, [&](LaneMask group) {
        const LaneMask true_votes =
            group & lanes_where([&](unsigned lane) { return all.in[0][lane] != 0; });
        const std::array<u64, 4> results = {
            true_votes, true_votes, static_cast<u64>(true_votes == group),
            static_cast<u64>(true_votes == group || true_votes == 0)};
        for (const unsigned lane : each_lane(group))
            all.out[lane] = results[index_of(all.op->collective_mode.vote)];
    });
}

void match(Exchange& all) {
    const bool needs_all = all.op->collective_mode.matches_all;
    for_each_group(all, [&](LaneMask group) {
        for (const unsigned lane : each_lane(group)) {
            const LaneMask same = group & lanes_where([&](unsigned other) {
                                      return all.in[0][other] == all.in[0][lane];
                                  });
            all.out[lane] = needs_all && same != group ? 0 : same;
            if (same == group) all.flags |= lane_bit[lane];
        }
    });
}

void reduce(Exchange& all) {
    const std::size_t operation = index_of(all.op->collective_mode.reduction);
    for_each_group(all, [&](LaneMask group) {
        const auto at = [&](unsigned lane) {
            return static_cast<s64>(extend(all.op->type, all.in[0][lane] & low_bits(32)));
        };
        s64 total = at(first_lane(group));
        for (const unsigned lane : each_lane(group & (group - 1))) {
            const s64 value = at(lane);
            total = std::array{total + value, std::min(total, value), std::max(total, value),
                               total & value, total | value,          total ^ value}[operation];
        }
        for (const unsigned lane : each_lane(group)) all.out[lane] = total;
    });
}

// CUDA does not promise that any lanes are together here. So if the mask is for a __syncwarp(),
// each lane gets only itself, and a program that needs the barrier shows its race.
void active_mask(Step& step) {
    const Instruction* use = next_use(*step.frame->function, *step.op);
    if (use == nullptr || use->kind != InstructionKind::warp_barrier) {
        return write_same(step, step.op->out[0], step.lanes);
    }
    step.warp->synced_with_active_mask = true;
    for (const unsigned lane : each_lane(step.lanes)) {
        Step alone(step.grid, step.warp, step.frame, step.op, lane_bit[lane]);
        write_same(alone, step.op->out[0], lane_bit[lane]);
    }
}

}  // namespace

bool decode_collective(Decoder& d) {
    CollectiveMode& mode = d.op.collective_mode;
    std::size_t inputs = 1;
    if (d.opcode == "activemask") {
        d.op.kind = InstructionKind::vote;
        d.output(0);
        d.op.run = active_mask;
        return true;
    }
    if (d.opcode == "shfl") {
        d.op.kind = InstructionKind::shuffle;
        mode.shuffle = d.require<CollectiveMode::Shuffle>({"up", "down", "bfly", "idx"});
        d.op.collective = shuffle;
        inputs = 3;
    } else if (d.opcode == "vote") {
        d.op.kind = InstructionKind::vote;
        mode.vote = d.require<CollectiveMode::Vote>({"ballot", "any", "all", "uni"});
        d.op.collective = vote;
    } else if (d.opcode == "match") {
        d.op.kind = InstructionKind::vote;
        mode.matches_all = d.require_one_of({"any", "all"}) == 1;
        d.op.collective = match;
    } else if (d.opcode == "redux") {
        d.op.kind = InstructionKind::warp_reduction;
        mode.reduction =
            d.require<CollectiveMode::Reduction>({"add", "min", "max", "and", "or", "xor"});
        d.op.collective = reduce;
    } else {
        return false;
    }
    d.require_one_of({"sync"});
    d.output(0);
    d.input(1, d.opcode == "vote" ? Type::pred : d.type());
    for (std::size_t index = 2; index <= inputs + 1; ++index) d.input(index, Type::b32);
    if (d.op.in.size() != inputs + 1 || d.op.out.size() > 2) throw ptx::Error("these operands");
    d.op.flow = Flow::collective;
    d.op.cost = 30;
    return true;
}

}  // namespace warpsim
