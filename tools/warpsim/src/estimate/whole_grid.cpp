#include "whole_grid.hpp"

#include <deque>

namespace warpsim {
namespace {

constexpr std::size_t most_replays = 16;
constexpr double uneven = 0.02;  // A variation of the blocks' work.

double work_of(const BlockTrace& block) { return static_cast<double>(block.work); }

// The blocks that were not replayed lie between those that were, and delay the later ones.
double end_with_more_blocks(const Replay& replayed, std::span<const BlockProgram* const> blocks,
                            double more_instructions) {
    const double more = more_instructions * replayed.cycles_per_instruction;
    const double last_block = std::ranges::max(replayed.block_ends);
    double before = 0;
    double end = 0;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        before += blocks[index]->instructions;
        end = std::max(end, replayed.block_ends[index] +
                                more * before / std::max(replayed.usage.instructions, 1.0));
    }
    return end + replayed.end - last_block;
}

// Shortened loops walk through only a part of their data, so they get only that part of L2. It
// never gets so small that the requests in flight evict each other.
double l2_share(const Recorder& recorded, const Placement& placed, const Gpu& gpu) {
    return gpu.l2_private_bytes() /
           std::min(placed.sharers * recorded.work_factor(), gpu.multiprocessors);
}

class WholeGrid {
public:
    WholeGrid(const Recorder& recorded, const MachineCode& code, const Placement& placed,
              const Gpu& gpu)
        : recorded_(recorded),
          placed_(placed),
          traffic_(find_sharing(recorded.sample, recorded.requests.buffers,
                                recorded.choice.takes_from_queue() ? 1 : placed.blocks,
                                placed.sharers * placed.occupancy.blocks, gpu)),
          setup_{gpu,
                 code,
                 traffic_,
                 placed.occupancy.blocks,
                 placed.l1_bytes,
                 l2_share(recorded, placed, gpu),
                 placed.sharers} {}

    GridTime time() {
        if (recorded_.choice.takes_from_queue()) return time_queue();
        std::vector<const BlockTrace*> sample;
        for (const BlockTrace& block : recorded_.sample) sample.push_back(&block);
        std::ranges::sort(sample, {}, &BlockTrace::number);

        // A sample with more blocks than one multiprocessor runs is dealt out to several.
        const u64 in_turn = placed_.blocks_in_turn;
        const std::size_t stride = std::max<std::size_t>(sample.size() / in_turn, 1);
        const std::size_t replays =
            recorded_.choice.variation() < uneven ? 1 : std::min(stride, most_replays);
        const std::size_t count = std::min<std::size_t>(sample.size(), in_turn);
        GridTime result;
        double cycles = 0;
        double work = 0;
        for (std::size_t group = 0; group < replays; ++group) {
            std::vector<const BlockTrace*> own;
            double own_work = 0;
            for (std::size_t index = 0; index < count; ++index) {
                own.push_back(
                    sample[(index * replays + group) * sample.size() / (count * replays)]);
                own_work += work_of(*own.back()) / static_cast<double>(count);
            }
            GridTime one = time_multiprocessor(own);
            one.usage_scale *= recorded_.choice.mean_work() / own_work;
            cycles += one.cycles;
            work += own_work;
            if (one.cycles >= result.cycles) result = std::move(one);
        }
        // Blocks that start later go to whichever multiprocessor has room, which evens out the
        // work.
        if (in_turn > placed_.occupancy.blocks)
            result.cycles = cycles * recorded_.choice.mean_work() / work;
        if (recorded_.choice.variation() >= uneven || recorded_.longest.work > 0)
            wait_for_longest(result, sample);
        for (const BufferTraffic& buffer : traffic_) {
            if (buffer.reads.miss_chance < 0.1) result.least_memory_bytes += buffer.reads.bytes;
        }
        return result;
    }

private:
    GridTime time_multiprocessor(const std::vector<const BlockTrace*>& traces) {
        std::deque<BlockProgram> programs;
        double work = 0;
        double recorded_work = 0;
        for (const BlockTrace* trace : traces) {
            programs.push_back(lower(*trace, setup_.code));
            work += work_of(*trace);
            recorded_work += static_cast<double>(trace->recorded_work);
        }
        // Copies fill the last wave, unless the sample is all that the multiprocessor runs.
        const u64 filled =
            std::min(round_up(traces.size(), setup_.resident_blocks), placed_.blocks_in_turn);
        for (std::size_t next = 0; programs.size() < filled; ++next) {
            ++programs.emplace_back(programs[next]).copy;
        }
        std::vector<const BlockProgram*> blocks;
        blocks.reserve(programs.size());
        for (const BlockProgram& program : programs) blocks.push_back(&program);
        Replay replayed = replay(setup_, blocks);
        const double times =
            static_cast<double>(placed_.blocks_in_turn) / static_cast<double>(blocks.size());
        const double end =
            end_with_more_blocks(replayed, blocks, (times - 1) * replayed.usage.instructions);
        return {end * work / recorded_work, std::move(replayed.usage),
                times * work / recorded_work};
    }

    // Copies of the block that did all the work stand for all blocks, and each does its share.
    GridTime time_queue() {
        GridTime result = time_multiprocessor({&recorded_.sample.front()});
        result.cycles /= placed_.blocks;
        result.usage_scale /= placed_.blocks;
        return result;
    }

    // The launch cannot end before its longest block, even if that has a multiprocessor to itself.
    void wait_for_longest(GridTime& result, const std::vector<const BlockTrace*>& sample) {
        const BlockTrace* longest = *std::ranges::max_element(sample, {}, &BlockTrace::work);
        if (recorded_.longest.work > longest->work) longest = &recorded_.longest;
        const BlockProgram program = lower(*longest, setup_.code);
        ReplaySetup alone = setup_;
        alone.sharers = 1;
        alone.l2_bytes = setup_.gpu.l2_private_bytes();
        double before = 0;
        double all = 0;
        for (const BlockTrace* block : sample) {
            all += work_of(*block);
            if (block->number < longest->number) before += work_of(*block);
        }
        const double first_wave =
            placed_.occupancy.blocks / static_cast<double>(placed_.blocks_in_turn);
        const double start = result.cycles * std::max(before / all - first_wave, 0.0);
        const double end = start + replay(alone, std::array{&program}).end * work_of(*longest) /
                                       static_cast<double>(longest->recorded_work);
        result.waits_for_longest_block = end > 1.25 * result.cycles;
        result.cycles = std::max(result.cycles, end);
    }

    const Recorder& recorded_;
    const Placement& placed_;
    std::vector<BufferTraffic> traffic_;
    ReplaySetup setup_;
};

}  // namespace

GridTime time_whole_grid(const Recorder& recorded, const MachineCode& code, const Placement& placed,
                         const Gpu& gpu) {
    return WholeGrid(recorded, code, placed, gpu).time();
}

}  // namespace warpsim
