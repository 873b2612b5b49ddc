#include "program/layout.hpp"

#include <algorithm>
#include <optional>

namespace warpsim {
namespace {

struct BasicBlock {
    u32 begin = 0;
    u32 end = 0;
    std::optional<u32> falls_to;
    std::vector<u32> successors;
    u32 position = 0;          // In the new code.
    std::optional<u32> latch;  // Where the loop that it heads ends, in the new code.
    LineId latch_line = 0;
};

// A block, or the end of the loop that the block heads.
struct Piece {
    u32 block = 0;
    bool is_latch = false;
};

bool ends_block(const Instruction& op) {
    return op.flow == Flow::branch || op.flow == Flow::branch_table || op.flow == Flow::ret ||
           op.flow == Flow::exit;
}

class Layout {
public:
    explicit Layout(std::vector<Instruction> code)
        : code_(std::move(code)), block_at_(code_.size()) {
        find_blocks();
        visited_.resize(blocks_.size());
        members_.assign(blocks_.size(), 0);
        std::vector<u32> order = postorder();
        std::reverse(order.begin(), order.end());
        for (const u32 block : order) {
            for (const u32 next : blocks_[block].successors) predecessors_[next].push_back(block);
        }
        arrange(order);
    }

    std::vector<Instruction> emit() {
        std::vector<Instruction> laid;
        for (std::size_t index = 0; index < pieces_.size(); ++index) {
            BasicBlock& block = blocks_[pieces_[index].block];
            if (pieces_[index].is_latch) {
                block.latch = laid.size();
                laid.push_back(jump(block.begin, block.latch_line));
                continue;
            }
            block.position = laid.size();
            const LineId line = code_[block.end - 1].line;
            for (const u32 next : block.successors) blocks_[next].latch_line = line;
            std::move(code_.begin() + block.begin, code_.begin() + block.end,
                      std::back_inserter(laid));
            const bool adjoins =
                index + 1 < pieces_.size() && pieces_[index + 1].block == block.falls_to;
            if (block.falls_to && !adjoins)
                laid.push_back(jump(blocks_[*block.falls_to].begin, line));
        }
        for (u32 at = 0; at < laid.size(); ++at) {
            if (laid[at].flow == Flow::branch)
                laid[at].branch_target = relocated(laid[at].branch_target, at);
            for (u32& target : laid[at].targets) target = relocated(target, at);
        }
        return laid;
    }

private:
    static Instruction jump(u32 target, LineId line) {
        Instruction op;
        op.kind = InstructionKind::branch;
        op.flow = Flow::branch;
        op.role = Role::control;
        op.synthetic = true;
        op.branch_target = target;
        op.line = line;
        return op;
    }

    [[nodiscard]] u32 relocated(u32 target, u32 from) const {
        const BasicBlock& block = blocks_[block_at_[target]];
        return block.position <= from && block.latch && from < *block.latch ? *block.latch
                                                                            : block.position;
    }

    void find_blocks() {
        std::vector<u8> starts(code_.size() + 1);
        starts[0] = 1;
        for (u32 at = 0; at < code_.size(); ++at) {
            if (ends_block(code_[at])) starts[at + 1] = 1;
            if (code_[at].flow == Flow::branch) starts[code_[at].branch_target] = 1;
            for (const u32 target : code_[at].targets) starts[target] = 1;
        }
        for (u32 at = 0; at < code_.size(); ++at) {
            if (starts[at] != 0) blocks_.emplace_back().begin = at;
            blocks_.back().end = at + 1;
            block_at_[at] = blocks_.size() - 1;
        }
        predecessors_.resize(blocks_.size());
        for (BasicBlock& block : blocks_) {
            const Instruction& last = code_[block.end - 1];
            if (last.flow == Flow::branch)
                block.successors.push_back(block_at_[last.branch_target]);
            for (const u32 target : last.targets) block.successors.push_back(block_at_[target]);
            if (!ends_block(last) || last.guarded) {
                block.falls_to = block_at_[block.end];
                block.successors.push_back(*block.falls_to);
            }
            // Searching the later block first leaves the earlier one first, as nvcc had them.
            std::sort(block.successors.rbegin(), block.successors.rend());
        }
    }

    std::vector<u32> postorder() {
        std::vector<u32> order;
        std::vector<std::pair<u32, std::size_t>> stack = {{0, 0}};
        visited_[0] = 1;
        while (!stack.empty()) {
            const u32 block = stack.back().first;
            const std::size_t edge = stack.back().second++;
            if (edge == blocks_[block].successors.size()) {
                order.push_back(block);
                stack.pop_back();
            } else if (const u32 next = blocks_[block].successors[edge]; visited_[next] == 0) {
                visited_[next] = 1;
                stack.emplace_back(next, 0);
            }
        }
        return order;
    }

    // `order` is in reverse postorder. Those of its unplaced blocks that can reach the first one
    // form a loop with it (Kosaraju's algorithm), and the rest of that loop is arranged likewise.
    void arrange(const std::vector<u32>& order) {
        const u32 level = ++last_mark_;
        for (const u32 block : order) members_[block] = level;
        for (auto head = order.begin(); head != order.end(); ++head) {
            if (members_[*head] != level) continue;
            const u32 loop = ++last_mark_;
            bool is_loop = false;
            members_[*head] = loop;
            for (std::vector<u32> work = {*head}; !work.empty();) {
                const u32 block = work.back();
                work.pop_back();
                for (const u32 earlier : predecessors_[block]) {
                    is_loop = is_loop || earlier == *head || members_[earlier] == level;
                    if (members_[earlier] != level) continue;
                    members_[earlier] = loop;
                    work.push_back(earlier);
                }
            }
            pieces_.push_back({*head, false});
            if (!is_loop) continue;
            std::vector<u32> body;
            std::copy_if(head + 1, order.end(), std::back_inserter(body),
                         [&](u32 block) { return members_[block] == loop; });
            arrange(body);
            pieces_.push_back({*head, true});
        }
    }

    std::vector<Instruction> code_;
    std::vector<u32> block_at_;
    std::vector<BasicBlock> blocks_;
    std::vector<std::vector<u32>> predecessors_;
    std::vector<u8> visited_;
    std::vector<u32> members_;
    u32 last_mark_ = 0;
    std::vector<Piece> pieces_;
};

}  // namespace

std::vector<Instruction> lay_out_for_reconvergence(std::vector<Instruction> code) {
    return Layout(std::move(code)).emit();
}

}  // namespace warpsim
