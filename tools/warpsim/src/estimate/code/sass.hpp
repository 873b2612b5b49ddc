// Decodes as much of a machine instruction as its time depends on.
#pragma once

#include "code/register_reads.hpp"
#include "gpu.hpp"

namespace warpsim {

// What an instruction does, where that matters beyond the unit that it uses.
enum class Action : u8 {
    compute,
    copy,        // A move, which ptxas places and labels freely.
    reconverge,  // It has the line of whatever is next to it.
    special_register,
    shuffle,
    load_constant,
    load,
    store,
    atomic,
    async_copy,
    prefetch,  // Also other operations on a cache.
    commit_copies,
    wait_for_copies,
    fence,
    barrier,
    branch,
    indirect_jump,
    call,
    leave,  // A return or an exit.
};

constexpr u8 scoreboard_count = 6;
constexpr u8 no_scoreboard = 7;

struct MachineInstruction {
    u32 ptx_line = 0;
    u16 opcode = 0;
    Action action = Action::compute;
    Limit unit = Limit::instruction_issue;  // The arithmetic unit that it needs, if any.
    float unit_cycles = 0;                  // Of one scheduler's quarter of that unit.
    float issue_cycles = 1;
    std::array<u8, register_banks> register_reads{};
    bool is_conditional = false;

    // The compiler writes an instruction's dependences into it. A warp stalls for a fixed number of
    // cycles after it, and results that take a varying time are tracked by scoreboards.
    u8 stall_cycles = 0;
    u8 wait_mask = 0;
    u8 result_scoreboard = no_scoreboard;
    u8 operand_scoreboard = no_scoreboard;

    u32 target = 0;  // Of a branch or a call, as an index into the code.
    u8 bytes = 4;    // Of a load or a store, for each lane.
    bool is_local = false;
    bool counts_lanes = false;  // A shared atomic that adds 1, and combines lanes at one address.
    bool compares = false;      // A compare-and-swap in shared memory.
    bool is_vote = false;
    u8 groups_left_in_flight = 0;  // By `wait_for_copies`.
};

constexpr int schedulers = 4;  // In a multiprocessor.

std::vector<MachineInstruction> decode_sass(const AssembledKernel& kernel, const Gpu& gpu);

}  // namespace warpsim
