// Decides which blocks of a launch run, from how much work those before them were.
#pragma once

#include <optional>
#include <unordered_set>

#include "code/ptx_outline.hpp"

namespace warpsim {

class BlockChoice {
public:
    enum class Role : u8 {
        sample,
        neighbour,  // Also in the sample. It shows what blocks next to each other have in common.
        edge,    // The first or the last of the grid. It is in the sample unless it is much longer.
        survey,  // It counts towards the mean work, and is kept only if it is the longest.
        rest,    // It runs only so that the launch's result is complete.
    };

    struct Choice {
        u64 number = 0;
        Role role = Role::sample;
    };

    // The replay would like `wanted` blocks. `effort` scales all the budgets of work.
    BlockChoice(const LaunchSetup& setup, const PtxOutline& outline, u64 wanted, double effort);

    std::optional<Choice> next(bool others_wait);
    void on_end(u64 work);  // Not for one of the `rest`, or for a long edge.

    // An edge that is this long has a job of its own, and does not stand for other blocks.
    [[nodiscard]] bool is_exceptional(u64 work) const {
        return static_cast<double>(work) > 3 * mean_work();
    }

    [[nodiscard]] double mean_work() const;
    [[nodiscard]] double variation() const;  // The work's standard deviation over its mean.

    // In warpsim, the first block of such a kernel takes all the work. On a GPU, all blocks share
    // it.
    [[nodiscard]] bool takes_from_queue() const;

private:
    [[nodiscard]] bool needs_more_samples() const;
    [[nodiscard]] bool can_run_all() const;
    void plan_special_blocks();
    u64 next_spread();
    u64 next_in_order();

    Extent grid_;
    double warps_per_block_;
    const PtxOutline& outline_;
    u64 wanted_;
    double effort_;
    std::unordered_set<u64> started_;  // Except for those below `in_order_`.
    std::vector<Choice> planned_;
    u64 started_count_ = 0;
    u64 spread_ = 0;
    u64 in_order_ = 0;
    u64 first_number_ = 0;
    u64 measured_ = 0;
    double first_work_ = 0;
    double work_ = 0;
    double squares_ = 0;
    Role phase_ = Role::sample;
};

}  // namespace warpsim
