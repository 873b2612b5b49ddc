// warp-mask: the mask of a shuffle, vote or __syncwarp does not match the lanes that call it.
#include <fmt/format.h>

#include <bit>

#include "exec/barriers.hpp"
#include "exec/describe.hpp"
#include "observers/observers.hpp"

namespace warpsim {
namespace {

class WarpMasks : public InternalObserver {
public:
    explicit WarpMasks(Grid& grid) : grid_(grid) {}

    [[nodiscard]] Interests interests() const override { return {.instructions = true}; }

    void on_instruction(const WarpStep& event, LaneMask /*arrived*/) override {
        const Step& step = internal(event);
        if (!step.op->needs_whole_warp || step.lanes == all_lanes || step.lanes == 0) return;
        report(step, first_lane(step.lanes), [&] {
            return fmt::format(
                "A tensor-core operation needs all 32 lanes of a warp, and only {} came. Decide by "
                "warp, not by thread, whether to run it.",
                lanes_text(step.lanes));
        });
    }

    void on_exchange(const Exchange& all) override {
        if (all.is_shuffle && all.op->in_library) check_width(all);
        const LaneMask outsiders = all.lanes & lanes_where([&](unsigned lane) {
                                       return !has_lane(all.members[lane], lane);
                                   });
        for (const Step& part : all.parts) {
            if ((part.lanes & outsiders) == 0) continue;
            const unsigned lane = first_lane(part.lanes & outsiders);
            report(part, lane, [&] {
                return fmt::format(
                    "The mask {:#010x} leaves out {}, which also made the call. A mask must name "
                    "every lane that takes part: 0xffffffff for a whole warp.",
                    all.members[lane], lanes_text(outsiders));
            });
        }
    }

    void on_deadlock(std::span<const Step> waiting) override {
        for (const Step& step : waiting) {
            if (step.op->flow != Flow::collective) continue;
            const unsigned lane = first_lane(step.lanes);
            const LaneMask named = member_masks(step)[lane];
            report(step, lane, [&] {
                return fmt::format(
                    "The mask {:#010x} names {}, which went another way and will never make this "
                    "call with it. Move the call out of the branch, or name only the lanes that "
                    "take the branch: __ballot_sync before it gives their mask.",
                    named, lanes_text(named & step.warp->live & ~step.lanes));
            });
        }
    }

private:
    // CUDA's headers put 32 - width into bits 8 to 12 of the third operand. PTX itself allows any
    // bits there.
    void check_width(const Exchange& all) {
        const Step& part = all.parts.front();
        const unsigned lane = first_lane(part.lanes);
        const unsigned width = warp_size - (all.in[2][lane] >> 8 & 31);
        if (std::has_single_bit(width)) return;
        report(part, lane, [&] {
            return fmt::format(
                "A shuffle's width must be 1, 2, 4, 8, 16 or 32, and this one is {}. Round it up, "
                "and give the spare lanes a neutral value such as 0.",
                width);
        });
    }

    template <class Advice>
    void report(const Step& step, unsigned lane, Advice advice) {
        grid_.faults.add({FaultKind::warp_mask, step.line(), 0}, [&] {
            return Diagnosis{fmt::format("wrong lanes in a warp-wide operation, {}", where(step)),
                             {note(step, lane, "calls")},
                             advice()};
        });
    }

    Grid& grid_;
};

}  // namespace

ObserverPtr check_warp_masks(Grid& grid) { return std::make_unique<WarpMasks>(grid); }

}  // namespace warpsim
