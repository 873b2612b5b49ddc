// barrier-divergence: the threads of a block wait at different barriers.
#include <fmt/format.h>

#include <algorithm>

#include "exec/describe.hpp"
#include "observers/observers.hpp"

namespace warpsim {
namespace {

class Barriers : public InternalObserver {
public:
    explicit Barriers(Grid& grid) : grid_(grid) {}

    // Lines are compared, not instructions, because the optimiser may copy a barrier.
    void on_barrier(const BarrierRelease& barrier) override {
        if (!barrier.is_whole_block) return;
        const std::span<const Step> arrivals = internal(barrier).arrivals;
        for (const Step& other : arrivals) {
            if (other.line() != arrivals.front().line()) {
                report(arrivals.front(), other);
                return;
            }
        }
    }

    void on_deadlock(std::span<const Step> waiting) override {
        for (const Step& step : waiting) {
            if (step.op->flow != Flow::barrier) return;
        }
        report(waiting.front(), waiting.back());
    }

    // Cooperative groups trap when grid.sync() finds that the launch gave them no workspace.
    void on_trap(const Step& step) override {
        if (!grid_.wanted_workspace || grid_.setup.grid_workspace != 0) return;
        grid_.faults.add({FaultKind::invalid_launch, step.line(), 0}, [&] {
            return Diagnosis{
                fmt::format("a grid-wide barrier in an ordinary launch, {}", where(step)),
                {note(step, first_lane(step.lanes), "waits"), launch_note(grid_)},
                "grid.sync() needs every block on the GPU at once: launch the kernel with "
                "cudaLaunchCooperativeKernel."};
        });
    }

private:
    void report(const Step& one, const Step& other) {
        const auto [low, high] = std::minmax({one.line(), other.line()});
        grid_.faults.add({FaultKind::barrier_divergence, low, high}, [&] {
            return Diagnosis{fmt::format("barrier divergence, {}", where(one)),
                             {note(one, first_lane(one.lanes), "waits at"),
                              note(other, first_lane(other.lanes), "waits at")},
                             "Every thread of a block must reach the same barrier. Move it out of "
                             "the branch, or "
                             "make all threads go round the loop equally often."};
        });
    }

    Grid& grid_;
};

}  // namespace

ObserverPtr check_barriers(Grid& grid) { return std::make_unique<Barriers>(grid); }

}  // namespace warpsim
