// The state of a running kernel: frames within warps within blocks.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "memory/region.hpp"
#include "program/instruction.hpp"

namespace warpsim {

class Grid;
struct Block;

// The registers of one call of a function, for the lanes that made the call together.
struct Frame : Attachments {
    const Function* function = nullptr;
    std::vector<Slot> slots;
    Frame* caller = nullptr;
    u32 return_to = 0;
    u32 depth = 0;
    u32 stack_base = 0;
    u32 recursion_bytes = 0;  // The least that the recursive calls so far take of a GPU's stack.
    LineId caller_line = 0;   // The user's line that led here, for a library's function.
    LaneMask inside = 0;      // Lanes that have not returned.
};

// Lanes that are at the same place.
struct Path {
    enum class State : u8 { ready, spinning, at_barrier, at_collective };
    Frame* frame = nullptr;
    u32 pc = 0;
    LaneMask lanes = 0;
    State state = State::ready;
    u32 barrier = 0;
};

// A cp.async that has been issued and not yet waited for.
struct AsyncCopy {
    const Instruction* op = nullptr;
    LineId line = 0;
    LaneMask lanes = 0;
    Lanes<u64> from{};
    Lanes<u64> to{};
    Lanes<u32> bytes_read{};
    Lanes<u32> group{};
};

struct Warp : Attachments {
    Block* block = nullptr;
    u32 index = 0;
    LaneMask live = 0;
    std::vector<Path> paths;
    std::array<Lanes<u32>, 3> thread_index{};
    Region stack;
    std::vector<AsyncCopy> async_copies;
    Lanes<u32> committed_groups{};
    bool polled = false;  // It looked at memory in the way that a thread waiting for another does.
    bool changed_memory = false;
    bool has_used_whole_slice = false;
    bool has_ended_long_run = false;
    bool synced_with_active_mask = false;  // It called __syncwarp(__activemask()).
};

constexpr u32 barriers_per_block = 16;

struct Barrier {
    Lanes<LaneMask> arrived{};  // For each warp.
    u32 expected = 0;           // Threads; 0 for the whole block.
};

struct Block : BlockInfo, Attachments {
    std::vector<Warp> warps;
    u32 live_warps = 0;
    Region shared;
    std::array<Barrier, barriers_per_block> barriers{};
    u32 barriers_in_use = 0;  // A bit for each.
};

// One instruction being run by some lanes of one warp.
struct Step : WarpStep {
    Step(Grid* launch, Warp* runner, Frame* registers, const Instruction* decoded, LaneMask active)
        : grid(launch), warp(runner), frame(registers), op(decoded) {
        lanes = active;
    }

    Grid* grid;
    Warp* warp;
    Frame* frame;
    const Instruction* op;

    [[nodiscard]] LineId line() const { return op->line != 0 ? op->line : frame->caller_line; }
    [[nodiscard]] Block& block() const { return *warp->block; }
    [[nodiscard]] unsigned thread(unsigned lane) const { return warp->index * warp_size + lane; }
};

// The operands of a warp-wide operation, gathered from wherever its lanes wait, and its results.
struct Exchange {
    const Instruction* op = nullptr;
    std::span<const Step> parts;
    LaneMask lanes = 0;
    Lanes<LaneMask> members;  // The mask that each lane gave.
    std::array<Lanes<u64>, 3> in;
    Lanes<u64> out;
    LaneMask flags = 0;  // A second, predicate result.
    bool is_shuffle = false;
    Lanes<u8> source;  // Of a shuffle: the lane that each lane read.
};

}  // namespace warpsim
