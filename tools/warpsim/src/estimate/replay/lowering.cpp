#include "replay/lowering.hpp"

#include <algorithm>

namespace warpsim {
namespace {

class Lowering {
public:
    Lowering(const WarpTrace& trace, const MachineCode& code)
        : trace_(trace), code_(code), next_of_line_(trace.requests.size(), none) {
        program_.trace = &trace;
        for (u32 index = trace.requests.size(); index-- > 0;) {
            u32& first =
                first_of_line_.try_emplace(trace.requests[index].ptx_line, none).first->second;
            next_of_line_[index] = std::exchange(first, index);
        }
    }

    WarpProgram run() && {
        for (u32 position = 0; position < trace_.path.size();) {
            const std::vector<u32>& candidates = code_.stretches_of_block[trace_.path[position]];
            if (candidates.empty()) {
                ++position;
                continue;
            }
            Match best;
            for (const u32 stretch : candidates) {
                const Match found = match(stretch, position);
                if (best.stretch == none || found.score > best.score) best = found;
            }
            if (has_left(position)) break;
            if (!program_.stretches.empty()) {
                for (const u32 between :
                     code_.way_between(program_.stretches.back(), best.stretch)) {
                    emit(between, position);
                }
            }
            position = best.end;
            emit(best.stretch, position);
        }
        return std::move(program_);
    }

private:
    struct Match {
        u32 stretch = none;
        u32 end = 0;
        s64 score = 0;
    };

    // How far along the path the stretch gets. The best one does the most that the warp needs, and
    // the least that it does not: so the longest copy of an unrolled loop that still fits.
    Match match(u32 index, u32 position) {
        const std::vector<Covered>& covered = code_.stretches[index].covered;
        used_.assign(covered.size(), 0);
        for (; position < trace_.path.size(); ++position) {
            const u32 block = trace_.path[position];
            if (code_.stretches_of_block[block].empty()) continue;
            const auto found = std::ranges::lower_bound(covered, block, {}, &Covered::block);
            if (found == covered.end() || found->block != block) break;
            u32& used = used_[found - covered.begin()];
            if (used == found->copies && !found->is_whole_loop) break;
            used = std::min(used + 1, found->copies);
        }
        s64 score = 0;
        for (std::size_t at = 0; at < covered.size(); ++at) {
            score += s64{covered[at].weight} *
                     (s64{used_[at]} - 16 * s64{covered[at].copies - used_[at]});
        }
        const TimedStretch* last =
            program_.stretches.empty() ? nullptr : &code_.stretches[program_.stretches.back()];
        const bool follows =
            last != nullptr && (last->falls_to == index || last->jumps_to == index);
        return {index, position, 2 * score + (follows ? 1 : 0)};
    }

    // In the PTX, a warp that returns early goes to the kernel's last block. ptxas lets it exit.
    [[nodiscard]] bool has_left(u32 position) const {
        return !program_.stretches.empty() && code_.stretches[program_.stretches.back()].may_exit &&
               position + 1 == trace_.path.size() &&
               code_.outline.only_returns[trace_.path[position]];
    }

    void emit(u32 index, u32 end) {
        program_.stretches.push_back(index);
        const TimedStretch& stretch = code_.stretches[index];
        for (u32 at = stretch.first_burst; at < stretch.end_burst; ++at) {
            const Burst& burst = code_.bursts[at];
            if (burst.binding != Burst::Binding::in_place &&
                burst.binding != Burst::Binding::moved) {
                continue;
            }
            const auto first = first_of_line_.find(burst.last.ptx_line);
            const bool is_made = first != first_of_line_.end() && first->second != none &&
                                 (burst.binding == Burst::Binding::moved ||
                                  trace_.requests[first->second].position < end);
            program_.requests.push_back(is_made ? first->second : none);
            if (is_made) first->second = next_of_line_[first->second];
        }
    }

    const WarpTrace& trace_;
    const MachineCode& code_;
    WarpProgram program_;
    std::unordered_map<u32, u32> first_of_line_;  // The first request that is not yet bound.
    std::vector<u32> next_of_line_;
    std::vector<u32> used_;
};

}  // namespace

BlockProgram lower(const BlockTrace& block, const MachineCode& code) {
    BlockProgram program;
    for (const WarpTrace& warp : block.warps) {
        program.warps.push_back(Lowering(warp, code).run());
        for (const u32 stretch : program.warps.back().stretches) {
            program.instructions += code.stretches[stretch].instructions;
        }
    }
    return program;
}

}  // namespace warpsim
