#include "exec/barriers.hpp"

#include <algorithm>
#include <utility>

#include "exec/registers.hpp"
#include "exec/scheduler.hpp"

namespace warpsim {
namespace {

// Takes the chosen lanes out of the paths that wait, and lets them go on after their instruction.
template <class Choose>
void wake(Grid& grid, Warp& warp, Choose choose, std::vector<Step>& woken) {
    const std::size_t count = warp.paths.size();
    for (std::size_t index = 0; index < count; ++index) {
        Path part = warp.paths[index];
        part.lanes &= choose(part);
        if (part.lanes == 0) continue;
        warp.paths[index].lanes &= ~part.lanes;
        woken.push_back(step_of(grid, warp, part));
        add_path(warp, {part.frame, part.pc + 1, part.lanes});
    }
    std::erase_if(warp.paths, [](const Path& path) { return path.lanes == 0; });
}

bool is_complete(const Block& block, const Barrier& barrier) {
    u32 whole_warps = 0;
    for (const Warp& warp : block.warps) {
        if (warp.live != 0 && (warp.live & ~barrier.arrived[warp.index]) == 0) ++whole_warps;
    }
    return whole_warps == block.live_warps ||
           (barrier.expected != 0 && whole_warps * warp_size >= barrier.expected);
}

void reduce_predicates(std::span<const Step> arrivals) {
    u32 threads = 0;
    u32 true_votes = 0;
    for (const Step& step : arrivals) {
        if (step.op->out.empty()) continue;
        threads += lane_count(step.lanes);
        true_votes += lane_count(step.lanes & predicate(step, step.op->in[2]));
    }
    for (const Step& step : arrivals) {
        if (step.op->out.empty()) continue;
        const bool needs_all = step.op->barrier == BarrierMode::all;
        write_same(step, step.op->out[0],
                   needs_all ? static_cast<u32>(true_votes == threads) : true_votes);
        step.grid->notify_result(step);
    }
}

void release(Grid& grid, Block& block, u32 number) {
    std::vector<Step> arrivals;
    arrivals.reserve(block.warps.size());
    const auto waits_here = [&](const Path& path) {
        return path.state == Path::State::at_barrier && path.barrier == number ? all_lanes : 0;
    };
    for (Warp& warp : block.warps) wake(grid, warp, waits_here, arrivals);
    reduce_predicates(arrivals);
    const Barrier barrier = std::exchange(block.barriers[number], {});
    const bool is_whole_block = barrier.expected == 0;
    grid.notify(&Observer::on_barrier,
                Release{{&block, number, is_whole_block, barrier.arrived}, arrivals});
    if (!is_whole_block) {
        for (const Step& step : arrivals) grid.notify(&InternalObserver::on_wait, step, number);
    }
    block.barriers_in_use &= ~(1U << number);
}

void exchange(std::span<const Step> parts) {
    const Step& first = parts.front();
    Exchange all;
    all.op = first.op;
    all.parts = parts;
    for (const Step& part : parts) {
        const LaneMask overwritten = all.lanes == 0 ? all_lanes : part.lanes;
        all.lanes |= part.lanes;
        for (const unsigned lane : each_lane(overwritten))
            all.members[lane] = member_masks(part)[lane];
        for (std::size_t index = 0; index + 1 < part.op->in.size(); ++index) {
            const Lanes<u64> values = read_any(part, part.op->in[index]);
            for (const unsigned lane : each_lane(overwritten)) all.in[index][lane] = values[lane];
        }
    }
    all.out.fill(0);
    if (all.op->collective != nullptr) all.op->collective(all);
    first.grid->notify(&InternalObserver::on_exchange, all);
    for (const Step& part : parts) {
        if (!part.op->out.empty()) write_any(part, part.op->out[0], all.out);
        if (part.op->out.size() > 1) set_predicate(part, part.op->out[1], all.flags);
        part.grid->notify_result(part);
    }
}

bool same_operation(const Instruction& one, const Instruction& other) {
    return one.collective == other.collective && one.collective_mode == other.collective_mode &&
           one.in.size() == other.in.size();
}

// Runs the operation that `leader` waits at, for those lanes whose members have all come to one.
bool try_exchange(Grid& grid, Warp& warp, const Path& leader, bool force) {
    const Instruction& op = *step_of(grid, warp, leader).op;
    LaneMask waiting = 0;
    Lanes<LaneMask> members{};
    for (const Path& path : warp.paths) {
        if (path.state != Path::State::at_collective) continue;
        const Step step = step_of(grid, warp, path);
        if (!same_operation(op, *step.op)) continue;
        waiting |= path.lanes;
        for (const unsigned lane : each_lane(path.lanes)) members[lane] = member_masks(step)[lane];
    }
    LaneMask ready = force ? waiting : 0;
    for (const unsigned lane : each_lane(waiting)) {
        const LaneMask agreeing =
            waiting & lanes_where([&](unsigned other) { return members[other] == members[lane]; });
        if ((members[lane] & warp.live & ~agreeing) == 0) ready |= lane_bit[lane];
    }
    if (ready == 0) return false;
    std::vector<Step> parts;
    wake(
        grid, warp,
        [&](const Path& path) { return path.state == Path::State::at_collective ? ready : 0; },
        parts);
    exchange(parts);
    return true;
}

bool exchange_any(Grid& grid, Warp& warp, bool force) {
    for (const Path path : warp.paths) {
        if (path.state == Path::State::at_collective && try_exchange(grid, warp, path, force)) {
            return true;
        }
    }
    return false;
}

}  // namespace

void arrive_at_barrier(const Step& step, Path& path) {
    Block& block = step.block();
    const unsigned lane = first_lane(step.lanes);
    const u32 number = input<u32>(step, 0)[lane] % block.barriers.size();
    Barrier& barrier = block.barriers[number];
    block.barriers_in_use |= 1U << number;
    barrier.arrived[step.warp->index] |= step.lanes;
    barrier.expected = input<u32>(step, 1)[lane];
    if (step.op->barrier == BarrierMode::arrive) {
        ++path.pc;
    } else {
        path.state = Path::State::at_barrier;
        path.barrier = number;
    }
    add_path(*step.warp, path);
    if (barrier.expected == 0) return;
    step.grid->notify(&InternalObserver::on_signal, step, number);
    if (is_complete(block, barrier)) release(*step.grid, block, number);
}

void release_barriers(Grid& grid, Block& block) {
    for (const unsigned number : each_lane(block.barriers_in_use)) {
        if (is_complete(block, block.barriers[number])) release(grid, block, number);
    }
}

bool arrive_at_collective(const Step& step, Path& path) {
    const LaneMask* members = member_masks(step);
    LaneMask named = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        named |= has_lane(step.lanes, lane) ? members[lane] : 0;
    }
    if ((named & step.warp->live & ~step.lanes) == 0) {
        exchange({&step, 1});
        ++path.pc;
        return true;
    }
    path.state = Path::State::at_collective;
    add_path(*step.warp, path);
    retry_collectives(*step.grid, *step.warp);
    return false;
}

void retry_collectives(Grid& grid, Warp& warp) {
    while (exchange_any(grid, warp, false)) {
    }
}

void break_deadlock(Grid& grid, Block& block) {
    std::vector<Step> waiting;
    for (Warp& warp : block.warps) {
        for (const Path& path : warp.paths) waiting.push_back(step_of(grid, warp, path));
    }
    grid.notify(&InternalObserver::on_deadlock, waiting);
    bool any = false;
    for (Warp& warp : block.warps) any = exchange_any(grid, warp, true) || any;
    if (any) return;
    for (const unsigned number : each_lane(block.barriers_in_use)) release(grid, block, number);
}

}  // namespace warpsim
