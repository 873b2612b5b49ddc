#include "code/stretches.hpp"

#include <algorithm>
#include <set>

namespace warpsim {
namespace {

constexpr std::size_t longest_subroutine = 1000;

class Cutter {
public:
    Cutter(const std::vector<MachineInstruction>& code, const PtxOutline& outline)
        : code_(code), outline_(outline) {}

    // Each pass can find new starts, which cut the stretches that it has already made.
    std::vector<Stretch> cut() {
        std::vector<Stretch> stretches;
        std::vector<u32> starts;
        for (std::size_t known = 0; known != starts_.size();) {
            known = starts_.size();
            stretches.clear();
            starts.clear();
            for (const u32 start : starts_) {
                starts.push_back(start);
                stretches.push_back(walk(start));
            }
        }
        for (Stretch& stretch : stretches) {
            for (u32* next : {&stretch.falls_to, &stretch.jumps_to}) {
                if (*next != none) *next = std::ranges::lower_bound(starts, *next) - starts.begin();
            }
        }
        return stretches;
    }

private:
    [[nodiscard]] bool is_inside_one_instruction(const MachineInstruction& op) const {
        const Instruction* source = outline_.at(op.ptx_line).op;
        if (source == nullptr || op.action == Action::leave) return false;
        using enum InstructionKind;
        constexpr std::array expanded = {fp_divide, integer_divide, special_function, atomic,
                                         shuffle,   vote,           warp_reduction,   warp_barrier,
                                         barrier,   mbarrier,       conversion};
        return std::ranges::find(expanded, source->kind) != expanded.end();
    }

    // The rare case is the one that calls a subroutine.
    [[nodiscard]] bool is_usually_taken(u32 branch) const {
        if (!code_[branch].is_conditional) return true;
        for (u32 at = branch + 1; at < std::min<u64>(code_[branch].target, code_.size()); ++at) {
            if (code_[at].action == Action::branch) break;
            if (code_[at].action == Action::call)
                return code_[at].ptx_line == code_[branch].ptx_line;
        }
        return false;
    }

    void add_subroutine(Stretch& stretch, u32 at, u32 ptx_line) const {
        for (std::size_t count = 0; count < longest_subroutine && at < code_.size(); ++count) {
            const MachineInstruction& op = code_[at];
            const bool returns = op.action == Action::leave && !op.is_conditional;
            const bool jumps = op.action == Action::branch && is_usually_taken(at);
            stretch.entries.push_back({at, ptx_line, jumps || returns});
            if (returns) return;
            at = jumps ? op.target : at + 1;
        }
    }

    u32 start_at(u32 index) { return index < code_.size() ? *starts_.insert(index).first : none; }

    // A jump table's targets are not in the code. Any instruction that nothing runs into may be
    // one.
    void start_after_every_jump() {
        for (u32 at = 0; at < code_.size(); ++at) {
            const MachineInstruction& op = code_[at];
            const bool ends = op.action == Action::branch || op.action == Action::leave ||
                              op.action == Action::indirect_jump;
            if (ends && !is_inside_one_instruction(op)) start_at(at + 1);
        }
    }

    Stretch walk(u32 at) {
        Stretch stretch;
        while (at < code_.size()) {
            const MachineInstruction& op = code_[at];
            stretch.entries.push_back({at, op.ptx_line});
            u32 next = at + 1;
            if (op.action < Action::branch) {
                // It goes straight on.
            } else if (!is_inside_one_instruction(op) || op.action == Action::indirect_jump) {
                if (op.action == Action::indirect_jump) start_after_every_jump();
                if (op.target != 0) stretch.jumps_to = start_at(op.target);
                if (op.is_conditional || op.action == Action::call)
                    stretch.falls_to = start_at(next);
                break;
            } else if (op.action == Action::branch && is_usually_taken(at) && op.target > at) {
                stretch.entries.back().jumps = true;
                next = op.target;
            } else if (op.action == Action::call && !op.is_conditional && op.target != 0) {
                stretch.entries.back().jumps = true;
                add_subroutine(stretch, op.target, op.ptx_line);
            }
            at = next;
            if (starts_.contains(at)) {
                stretch.falls_to = at;
                break;
            }
        }
        return stretch;
    }

    const std::vector<MachineInstruction>& code_;
    const PtxOutline& outline_;
    std::set<u32> starts_ = {0};
};

}  // namespace

std::vector<Stretch> find_stretches(const std::vector<MachineInstruction>& code,
                                    const PtxOutline& outline) {
    return Cutter(code, outline).cut();
}

}  // namespace warpsim
