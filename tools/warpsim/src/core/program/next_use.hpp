// Looks ahead in a function's code, to tell what a value is for.
#pragma once

#include <algorithm>

#include "program/instruction.hpp"

namespace warpsim {

// The first instruction that reads the result of `op`, or a copy of it, before the next branch.
// Null if there is none nearby. `op` must be in `function`.
inline const Instruction* next_use(const Function& function, const Instruction& op) {
    constexpr std::ptrdiff_t reach = 64;
    if (op.out.empty()) return nullptr;
    u32 slot = op.out.front().slot;
    const Instruction* const end = function.code.data() + function.code.size();
    for (const Instruction* next = &op + 1; next != end && next - &op <= reach; ++next) {
        if (std::ranges::any_of(next->in, [&](Reg reg) { return reg.slot == slot; })) {
            if (next->role != Role::copy || next->out.size() != 1) return next;
            slot = next->out.front().slot;
        }
        if (next->flow == Flow::branch) break;
    }
    return nullptr;
}

}  // namespace warpsim
