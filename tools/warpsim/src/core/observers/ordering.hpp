// Happens-before within a launch: barriers, warp syncs, and fences with atomics.
#pragma once

#include <optional>
#include <unordered_map>

#include "exec/access.hpp"
#include "observers/vector_clock.hpp"

namespace warpsim {

// Each block has a clock that ticks whenever any of its threads synchronises.
struct BlockOrder {
    u32 clock = 0;
    u32 last_barrier = 0;
    VectorClock known;                              // To all of its threads, of other blocks.
    VectorClock acquired;                           // As in WarpOrder.
    std::unordered_map<u64, VectorClock> channels;  // Released to this block alone, by address.
    // By address, the AccessId of its last atomic read whose value it used. Only in code with
    // fences.
    std::unordered_map<u64, u32> atomic_reads;
};

// What a thread knew at a fence, which its later atomic writes pass on.
struct Fence {
    u32 time = 0;
    u32 last_barrier = 0;
    VectorClock known;
    bool is_complete = false;  // `known` includes the thread itself, its warp and its block.
};

struct WarpOrder {
    u32 time = 0;              // The block's clock when the warp last synchronised.
    u32 last_sync = 0;         // Of all its lanes.
    Lanes<Lanes<u32>> seen{};  // [a][b]: when lane a last heard from lane b.
    LaneMask knowing = 0;
    Lanes<VectorClock> known;
    Lanes<VectorClock> acquired;  // The part of `known` that a fence or an acquire has followed.
    LaneMask fenced = 0;
    Lanes<std::array<Fence, 2>> fences;      // Its last of any scope, and of the device's.
    Lanes<std::array<Fence, 2>> own_fences;  // Of a release operation, for that operation alone.
    LaneMask has_read_flag = 0;
    Lanes<u32>
        last_flag;  // The AccessId of the last atomic write of another block that it has read.
};

// The thread that made an access, and its time.
struct Epoch {
    u32 block = 0;
    u32 time = 0;
    u32 thread = 0;
};

// Decides which earlier accesses happen before those of one warp.
struct WarpView {
    explicit WarpView(const Step& step);

    // Through barriers, warp syncs and program order alone.
    [[nodiscard]] bool synchronised_with(const Epoch& past, unsigned lane) const {
        if (past.block != block) return false;
        if (past.time < block_order.last_barrier) return true;
        if (past.thread / warp_size != warp) return false;
        const unsigned other = past.thread % warp_size;
        return other == lane || past.time < warp_order.last_sync ||
               past.time < warp_order.seen[lane][other];
    }

    [[nodiscard]] bool follows(const Epoch& past, unsigned lane) const;

    // The same, if the reader too must have a fence.
    [[nodiscard]] bool has_acquired(const Epoch& past, unsigned lane) const;

    u32 block;
    u32 warp;
    BlockOrder& block_order;
    WarpOrder& warp_order;
};

// A store or an atomic with .release. A fence is another kind of instruction.
inline bool is_release_operation(const Instruction& op) {
    return op.order >= Order::release &&
           (op.kind == InstructionKind::store || op.kind == InstructionKind::atomic);
}

class Ordering {
public:
    static void start(const Block& block);
    static void barrier(const Block& block);
    static void sync_warp(const Step& step, LaneMask lanes);
    static void fence(const Step& step, bool block_scope);

    // An atomic or volatile write passes on what came before the thread's last fence, and such a
    // read takes it up. Much published code has no fence in the reader, so that is only a warning.
    void release(const Step& step, unsigned lane, u64 channel);
    void acquire(const Step& step, unsigned lane, u64 channel);

    [[nodiscard]] bool is_silent(const WarpView& view) const {
        return channels_.empty() && view.block_order.channels.empty();
    }

private:
    void publish(std::array<Fence, 2>& fences, const WarpView& view, unsigned lane, u64 channel);

    std::unordered_map<u64, VectorClock> channels_;
};

}  // namespace warpsim
