#include "replay/multiprocessor.hpp"

#include <numeric>
#include <queue>

namespace warpsim {
namespace {

struct Scoreboard {
    double clear_at = 0;
    LineId line = 0;
    bool is_memory = false;
};

struct RunningWarp {
    const WarpProgram* program = nullptr;
    Requester requester;
    u32 step = 0;  // In the program's stretches.
    u32 burst = 0;
    u32 end_burst = 0;
    u32 request = 0;
    std::array<Scoreboard, scoreboard_count> scoreboards{};
    Served last_request;
    double copies_done = 0;
    std::vector<double> copy_groups{};
};

struct RunningBlock {
    std::size_t index = 0;
    u32 live_warps = 0;
    double end = 0;
    std::vector<std::pair<double, u32>> at_barrier{};  // When each warp arrived, and its slot.
    LineId barrier_line = 0;
};

struct Scheduler {
    Queue issue;
    std::array<Queue, arithmetic_units> units;
};

struct Progress {
    double time = 0;
    double instructions = 0;
};

class Multiprocessor {
public:
    Multiprocessor(const ReplaySetup& setup, std::span<const BlockProgram* const> blocks)
        : setup_(setup),
          gpu_(setup.gpu),
          code_(setup.code),
          programs_(blocks),
          warps_per_block_(blocks.front()->warps.size()),
          memory_(gpu_, setup.l1_bytes, setup.l2_bytes, setup.sharers,
                  setup.resident_blocks * warps_per_block_, setup.traffic, result_.usage),
          blocks_(setup.resident_blocks),
          warps_(blocks_.size() * warps_per_block_),
          visits_(code_.stretches.size()) {
        result_.block_ends.resize(blocks.size());
    }

    Replay run() && {
        for (u32 slot = 0; slot < blocks_.size() && started_ < programs_.size(); ++slot) {
            start_block(slot, 0);
        }
        while (!ready_.empty()) {
            const auto [time, slot] = ready_.top();
            ready_.pop();
            run_warp(slot, time);
        }
        result_.end = std::max(result_.end, memory_.finish());
        add_up();
        return std::move(result_);
    }

private:
    void start_block(u32 slot, double now) {
        const BlockProgram& program = *programs_[started_];
        blocks_[slot] = {started_++, warps_per_block_};
        now = starts_.serve(now, gpu_.block_start_seconds * gpu_.clock_hz * setup_.sharers);
        for (u32 index = 0; index < warps_per_block_; ++index) {
            const u32 warp_slot = slot * warps_per_block_ + index;
            const WarpProgram& own = program.warps[index];
            warps_[warp_slot] = {&own, {own.trace, slot, warp_slot, program.copy}};
            ready_.emplace(now + index * gpu_.warp_start_cycles, warp_slot);
        }
    }

    // Runs the warp for as long as no other one is ready before it.
    void run_warp(u32 slot, double now) {
        RunningWarp& warp = warps_[slot];
        while (ready_.empty() || now <= ready_.top().first) {
            if (warp.burst == warp.end_burst) {
                if (warp.step == warp.program->stretches.size()) return end_warp(warp, now);
                now += enter_next_stretch(warp);
                continue;
            }
            const Burst& burst = code_.bursts[warp.burst];
            if (const double clear = wait_for_scoreboards(warp, burst.wait_mask, now);
                clear > now) {
                now = clear;
                continue;
            }
            ++warp.burst;
            const double issued = issue(burst, scheduler_of(warp.requester), now);
            if (burst.last.action == Action::barrier) return arrive(warp, burst, issued);
            now = std::max(issued + burst.last.stall_cycles, complete(warp, burst, issued));
        }
        ready_.emplace(now, slot);
    }

    // The warps of a block go to the schedulers in turn, and blocks start with different ones.
    Scheduler& scheduler_of(const Requester& warp) {
        const u32 blocks_in_round = schedulers / std::gcd(warps_per_block_, u32{schedulers});
        return schedulers_[(warp.warp_slot + warp.block_slot / blocks_in_round) % schedulers];
    }

    // Returns the cycles of the jump there.
    double enter_next_stretch(RunningWarp& warp) {
        const std::vector<u32>& stretches = warp.program->stretches;
        const u32 next = stretches[warp.step];
        const TimedStretch* last =
            warp.step > 0 ? &code_.stretches[stretches[warp.step - 1]] : nullptr;
        ++warp.step;
        ++visits_[next];
        warp.burst = code_.stretches[next].first_burst;
        warp.end_burst = code_.stretches[next].end_burst;
        return last != nullptr && last->ends_in_branch && last->falls_to != next
                   ? gpu_.branch_cycles
                   : 0;
    }

    double wait_for_scoreboards(const RunningWarp& warp, u8 mask, double now) {
        const Scoreboard* latest = nullptr;
        for (const unsigned index : each_lane(mask)) {
            const Scoreboard& board = warp.scoreboards[index];
            if (latest == nullptr || board.clear_at > latest->clear_at) latest = &board;
        }
        if (latest == nullptr || latest->clear_at <= now) return now;
        result_.usage.of(latest->line).stalls += latest->clear_at - now;
        if (latest->is_memory) result_.usage.memory_waits += latest->clear_at - now;
        return latest->clear_at;
    }

    // Returns when the burst's last instruction is issued.
    double issue(const Burst& burst, Scheduler& scheduler, double now) {
        result_.usage.instructions += burst.instructions;
        scheduler.issue.serve(now, burst.issue_cycles);
        double last =
            std::max(now + burst.stall_cycles, scheduler.issue.free_at - burst.last.issue_cycles);
        for (std::size_t unit = 0; unit < arithmetic_units; ++unit) {
            if (burst.unit_cycles[unit] == 0) continue;
            Queue& queue = scheduler.units[unit];
            const double unit_start = queue.serve(now, burst.unit_cycles[unit]);
            last = std::max({last, unit_start, queue.free_at - burst.longest_unit_cycles});
        }
        return last;
    }

    [[nodiscard]] double latency_of(const MachineInstruction& op) const {
        if (op.unit == Limit::special_function) return gpu_.special_function_latency_cycles;
        if (op.unit == Limit::fp64) return gpu_.fp64_latency_cycles;
        return op.action == Action::fence ? 2 * gpu_.l2_latency_cycles
                                          : gpu_.shuffle_latency_cycles;
    }

    Served serve(RunningWarp& warp, const Burst& burst, double now) {
        const Action action = burst.last.action;
        if (burst.binding == Burst::Binding::follower) return {now, now, warp.last_request.done};
        if (burst.binding != Burst::Binding::untraced) {
            const u32 index = warp.program->requests[warp.request++];
            if (index == none) return memory_.serve_no_lane(burst, now);
            return warp.last_request = memory_.serve(burst, warp.program->trace->requests[index],
                                                     warp.requester, now);
        }
        if (action >= Action::shuffle && action <= Action::async_copy) {
            return memory_.serve_untraced(burst, warp.requester, now);
        }
        const double done = now + latency_of(burst.last);
        return {action == Action::fence ? done : now, now, done};
    }

    // Starts what the burst's last instruction does. Returns when the warp may go on.
    double complete(RunningWarp& warp, const Burst& burst, double now) {
        const MachineInstruction& op = burst.last;
        if (op.action == Action::commit_copies) {
            warp.copy_groups.push_back(warp.copies_done);
            return now;
        }
        if (op.action == Action::wait_for_copies) {
            double done = now;
            while (warp.copy_groups.size() > op.groups_left_in_flight) {
                done = std::max(done, warp.copy_groups.front());
                warp.copy_groups.erase(warp.copy_groups.begin());
            }
            result_.usage.of(burst.line).stalls += done - now;
            result_.usage.memory_waits += done - now;
            return done;
        }
        const Served served = serve(warp, burst, now);
        if (op.action == Action::async_copy)
            warp.copies_done = std::max(warp.copies_done, served.done);
        const auto set = [&](u8 index, double time) {
            if (index >= scoreboard_count || time <= warp.scoreboards[index].clear_at) return;
            warp.scoreboards[index] = {time, burst.line,
                                       op.action >= Action::load && op.action <= Action::atomic};
        };
        set(op.operand_scoreboard, served.sent);
        set(op.result_scoreboard, served.done);
        RunningBlock& block = blocks_[warp.requester.block_slot];
        block.end = std::max(block.end, served.sent);
        if (served.accepted > now) result_.usage.of(burst.line).stalls += served.accepted - now;
        return served.accepted;
    }

    void arrive(const RunningWarp& warp, const Burst& burst, double now) {
        RunningBlock& block = blocks_[warp.requester.block_slot];
        block.at_barrier.emplace_back(barriers_.serve(now, gpu_.barrier_warp_cycles),
                                      warp.requester.warp_slot);
        block.barrier_line = burst.line;
        release_if_complete(block, now);
    }

    void release_if_complete(RunningBlock& block, double now) {
        if (block.at_barrier.size() < block.live_warps) return;
        for (const auto& arrival : block.at_barrier) now = std::max(now, arrival.first);
        for (const auto& [arrived, slot] : block.at_barrier) {
            const double released = now + gpu_.barrier_latency_cycles;
            result_.usage.barrier_waits += released - arrived;
            result_.usage.of(block.barrier_line).barrier_waits += released - arrived;
            ready_.emplace(released, slot);
        }
        block.at_barrier.clear();
    }

    void end_warp(const RunningWarp& warp, double now) {
        const u32 slot = warp.requester.block_slot;
        RunningBlock& block = blocks_[slot];
        block.end = std::max(block.end, now);
        if (--block.live_warps > 0) return release_if_complete(block, now);
        result_.block_ends[block.index] = block.end;
        result_.end = std::max(result_.end, block.end);
        const Progress progress{now, result_.usage.instructions};
        if (!first_end_) first_end_ = progress;
        if (started_ < programs_.size())
            return start_block(slot, block.end + gpu_.block_turnaround_cycles);
        if (!last_full_) last_full_ = progress;
    }

    void add_up() {
        Usage& usage = result_.usage;
        for (std::size_t index = 0; index < visits_.size(); ++index) {
            for (const LineCost& cost : code_.stretches[index].costs) {
                Usage::Line& line = usage.of(cost.line);
                line.units[index_of(Limit::instruction_issue)] +=
                    visits_[index] * cost.issue_cycles;
                line.units[index_of(cost.unit)] += visits_[index] * cost.unit_cycles;
                line.stalls += visits_[index] * cost.stall_cycles;
            }
        }
        for (const Scheduler& scheduler : schedulers_) {
            usage.own_busy[index_of(Limit::instruction_issue)] += scheduler.issue.busy / schedulers;
            for (std::size_t unit = 0; unit < arithmetic_units; ++unit) {
                usage.own_busy[first_arithmetic_unit + unit] +=
                    scheduler.units[unit].busy / schedulers;
            }
        }
        usage.shared_busy[index_of(Limit::block_starts)] = starts_.busy;

        // With enough blocks, the first ones are left out, because they start with empty caches.
        const bool has_steady_part = programs_.size() >= 3 * blocks_.size();
        const Progress from =
            has_steady_part ? *first_end_ : Progress{-gpu_.block_turnaround_cycles, 0};
        const double busiest =
            std::max(std::ranges::max(usage.own_busy), std::ranges::max(usage.shared_busy));
        result_.cycles_per_instruction =
            std::max((last_full_->time - from.time) /
                         std::max(last_full_->instructions - from.instructions, 1.0),
                     busiest / std::max(usage.instructions, 1.0));
    }

    const ReplaySetup& setup_;
    const Gpu& gpu_;
    const MachineCode& code_;
    std::span<const BlockProgram* const> programs_;
    u32 warps_per_block_;
    Replay result_;
    NearMemory memory_;
    std::vector<RunningBlock> blocks_;
    std::vector<RunningWarp> warps_;
    std::vector<double> visits_;  // Of each stretch.
    std::array<Scheduler, schedulers> schedulers_;
    Queue starts_;
    Queue barriers_;
    std::size_t started_ = 0;
    std::optional<Progress> first_end_;
    std::optional<Progress> last_full_;
    using Ready = std::pair<double, u32>;
    std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready_;
};

}  // namespace

Replay replay(const ReplaySetup& setup, std::span<const BlockProgram* const> blocks) {
    return Multiprocessor(setup, blocks).run();
}

}  // namespace warpsim
