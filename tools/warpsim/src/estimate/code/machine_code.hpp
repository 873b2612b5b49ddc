// A kernel's machine code in the form that the replay runs.
#pragma once

#include "code/coverage.hpp"

namespace warpsim {

// The arithmetic units are the limits from `fp32` to `tensor`.
constexpr std::size_t first_arithmetic_unit = index_of(Limit::fp32);
constexpr std::size_t arithmetic_units = index_of(Limit::tensor) + 1 - first_arithmetic_unit;

// Instructions that a warp issues with no wait for a scoreboard between them. Only the last one can
// take a varying time.
struct Burst {
    u8 wait_mask = 0;
    u8 instructions = 0;
    float issue_cycles = 0;
    float stall_cycles = 0;  // Until the last one is issued.
    std::array<float, arithmetic_units> unit_cycles{};
    float longest_unit_cycles = 0;  // Of one instruction.
    MachineInstruction last{};
    LineId line = 0;  // Of the last one.

    // How the last one finds its request in a trace.
    enum class Binding : u8 {
        untraced,  // It makes no request, or one that the PTX does not show.
        in_place,  // The next one of its PTX line, if the warp made it during this stretch.
        moved,     // The next one of its PTX line, whenever the warp made it.
        follower,  // It is a further piece of the request before it.
    };
    Binding binding = Binding::untraced;
    bool combines_lanes = false;  // ptxas has turned the warp's atomics into one.
    bool is_float_atomic = false;
    bool is_shared = false;
    bool uses_l1 = true;
};

struct LineCost {
    LineId line = 0;
    Limit unit = Limit::instruction_issue;
    float unit_cycles = 0;
    float issue_cycles = 0;
    float stall_cycles = 0;
};

struct TimedStretch {
    u32 first_burst = 0;
    u32 end_burst = 0;
    u32 falls_to = none;
    u32 jumps_to = none;
    u32 instructions = 0;
    bool ends_in_branch = false;
    bool may_exit = false;
    std::vector<Covered> covered;
    std::vector<LineCost> costs;  // For each instruction.
};

struct MachineCode {
    MachineCode(const EstimatedKernel& kernel, const AssembledKernel& assembled, const Gpu& gpu);

    // The stretches that a warp passes from one to the other: code of ptxas's own, such as the
    // tests before an unrolled loop. Empty if there is no such way, as between the sides of a
    // divergence.
    [[nodiscard]] const std::vector<u32>& way_between(u32 from, u32 to) const;

    PtxOutline outline;
    unsigned registers;
    unsigned spill_bytes;
    std::vector<Burst> bursts;
    std::vector<TimedStretch> stretches;
    std::vector<std::vector<u32>> stretches_of_block;

    // For each PTX line, the bytes for each lane of its widest access in the machine code. That is
    // more than in the PTX where ptxas has merged accesses, and 0 for those that it has removed.
    std::vector<u8> access_bytes;

private:
    mutable std::unordered_map<u64, std::vector<u32>> ways_;
};

}  // namespace warpsim
