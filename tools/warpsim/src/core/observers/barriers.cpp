// barrier-divergence: the threads of a block wait at different barriers, or some pass one by.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "exec/describe.hpp"
#include "observers/observers.hpp"

namespace warpsim {
namespace {

constexpr const char* same_barrier_advice =
    "Every thread of a block must reach the same barrier. Move it out of the branch, or make all "
    "threads go round the loop equally often.";

// A thread that returns before a barrier is not waited for. But it has passed the barrier by, if it
// first runs a store that the waiting threads run after the barrier.
struct Bypasses {
    struct Store {
        const Function* function;
        unsigned thread;  // The first that ran it.
    };
    struct Suspect {
        LineId barrier;
        unsigned thread;
    };
    std::map<const Instruction*, Store> stores;  // Since the last barrier.
    std::map<const Instruction*, Suspect>
        suspects;  // The stores of threads that had then returned.
    std::set<const Instruction*> barriers_passed;
};

// A barrier in a loop is left alone after its first round, since threads may leave a loop by
// returning.
void note_bypasses(const Step& barrier) {
    const Block& block = barrier.block();
    auto& bypasses = block.attached<Bypasses>();
    bypasses.suspects.clear();
    const bool is_first_round = bypasses.barriers_passed.insert(barrier.op).second;
    for (const auto& [op, store] : std::exchange(bypasses.stores, {})) {
        const bool has_returned =
            !has_lane(block.warps[store.thread / warp_size].live, store.thread % warp_size);
        if (is_first_round && has_returned && store.function == barrier.frame->function &&
            op > barrier.op) {
            bypasses.suspects[op] = {barrier.line(), store.thread};
        }
    }
}

class Barriers : public InternalObserver {
public:
    explicit Barriers(Grid& grid) : grid_(grid) {}

    // The optimiser may merge a store before an early return with one after the barrier. So threads
    // that pass a barrier by are looked for only in the -G build.
    [[nodiscard]] Interests interests() const override {
        return {.accesses = grid_.module.is_debug_build()};
    }

    void on_block_start(const BlockInfo& block) override {
        internal(block).attached<Bypasses>() = {};
    }

    void on_access(const MemoryAccess& event) override {
        const Access& access = internal(event);
        const Step& step = *access.step;
        if (access.request->kind == AccessKind::load || access.region().space == StateSpace::local)
            return;
        auto& bypasses = step.block().attached<Bypasses>();
        const unsigned lane = first_lane(access.lanes);
        bypasses.stores.try_emplace(step.op,
                                    Bypasses::Store{step.frame->function, step.thread(lane)});
        const auto found = bypasses.suspects.find(step.op);
        if (found == bypasses.suspects.end()) return;
        const Bypasses::Suspect& suspect = found->second;
        grid_.faults.add({FaultKind::barrier_divergence, suspect.barrier, 0}, [&] {
            const std::string who = "thread " + coordinates_text(suspect.thread, grid_.setup.block);
            return Diagnosis{
                fmt::format("barrier divergence, {}", where(step)),
                {{location_in(grid_, suspect.barrier),
                  "thread " + coordinates_text(step.thread(lane), grid_.setup.block) + " waits at"},
                 {location_in(grid_, step.line()), who + " skips it, and runs"}},
                same_barrier_advice};
        });
    }

    // Lines are compared, not instructions, because the optimiser may copy a barrier.
    void on_barrier(const BarrierRelease& barrier) override {
        if (!barrier.is_whole_block) return;
        const std::span<const Step> arrivals = internal(barrier).arrivals;
        if (grid_.module.is_debug_build()) note_bypasses(arrivals.front());
        // Without .aligned, PTX lets threads meet at different instructions. Cooperative groups use
        // that form too, but ask more of their callers.
        const auto may_differ = [](const Step& step) {
            return !step.op->is_aligned && !step.op->in_library;
        };
        if (std::ranges::all_of(arrivals, may_differ)) return;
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
                             same_barrier_advice};
        });
    }

    Grid& grid_;
};

}  // namespace

ObserverPtr check_barriers(Grid& grid) { return std::make_unique<Barriers>(grid); }

}  // namespace warpsim
