#include "observers/ordering.hpp"

#include <algorithm>

#include "memory/addresses.hpp"

namespace warpsim {
namespace {

constexpr u32 whole_block = 1024;

u64 key_of(u32 block, u32 thread) { return u64{block} << 11 | thread; }

bool is_known(const Epoch& past, const VectorClock& known) {
    return past.time < known.at(key_of(past.block, past.thread)) ||
           past.time < known.at(key_of(past.block, whole_block));
}

const VectorClock& completed(Fence& fence, const WarpView& view, unsigned lane) {
    if (fence.is_complete) return fence.known;
    fence.is_complete = true;
    fence.known.raise(key_of(view.block, whole_block), fence.last_barrier);
    for (unsigned other = 0; other < warp_size; ++other) {
        const u32 heard = std::max(view.warp_order.last_sync, view.warp_order.seen[lane][other]);
        const u32 time = other == lane ? fence.time : std::min(heard, fence.time);
        if (time > fence.last_barrier)
            fence.known.raise(key_of(view.block, view.warp * warp_size + other), time);
    }
    return fence.known;
}

}  // namespace

WarpView::WarpView(const Step& step)
    : block(step.block().number),
      warp(step.warp->index),
      block_order(step.block().attached<BlockOrder>()),
      warp_order(step.warp->attached<WarpOrder>()) {}

bool WarpView::follows(const Epoch& past, unsigned lane) const {
    return synchronised_with(past, lane) || is_known(past, warp_order.known[lane]) ||
           is_known(past, block_order.known);
}

bool WarpView::has_acquired(const Epoch& past, unsigned lane) const {
    return is_known(past, warp_order.acquired[lane]) || is_known(past, block_order.acquired);
}

// The clock runs on from the last block that had this state, so old times need no clearing.
void Ordering::start(const Block& block) {
    barrier(block);
    auto& order = block.attached<BlockOrder>();
    order.known = order.acquired = {};
    order.channels.clear();
    order.atomic_reads.clear();
    for (const Warp& warp : block.warps) {
        auto& own = warp.attached<WarpOrder>();
        own.fenced = own.has_read_flag = 0;
    }
}

void Ordering::barrier(const Block& block) {
    auto& order = block.attached<BlockOrder>();
    order.last_barrier = ++order.clock;
    for (const Warp& warp : block.warps) {
        auto& own = warp.attached<WarpOrder>();
        own.time = order.clock;
        for (const unsigned lane : each_lane(own.knowing)) {
            order.known.join(own.known[lane]);
            order.acquired.join(own.acquired[lane]);
            own.known[lane] = own.acquired[lane] = {};
        }
        own.knowing = 0;
    }
}

void Ordering::sync_warp(const Step& step, LaneMask lanes) {
    const WarpView view(step);
    WarpOrder& own = view.warp_order;
    own.time = ++view.block_order.clock;
    if (lanes == step.warp->live) {
        own.last_sync = own.time;
    } else {
        Lanes<u32> heard{};
        for (const unsigned lane : each_lane(lanes)) {
            for (unsigned other = 0; other < warp_size; ++other)
                heard[other] = std::max(heard[other], own.seen[lane][other]);
            heard[lane] = own.time;
        }
        for (const unsigned lane : each_lane(lanes)) own.seen[lane] = heard;
    }
    if ((own.knowing & lanes) == 0) return;
    for (Lanes<VectorClock>* clocks : {&own.known, &own.acquired}) {
        VectorClock pooled;
        for (const unsigned lane : each_lane(own.knowing & lanes)) pooled.join((*clocks)[lane]);
        for (const unsigned lane : each_lane(lanes)) (*clocks)[lane] = pooled;
    }
    own.knowing |= lanes;
}

void Ordering::fence(const Step& step, bool block_scope) {
    const WarpView view(step);
    WarpOrder& own = view.warp_order;
    const bool is_own = is_release_operation(*step.op);
    own.time = ++view.block_order.clock;
    for (const unsigned lane : each_lane(step.lanes)) {
        auto& [any, device] = (is_own ? own.own_fences : own.fences)[lane];
        any = {own.time, view.block_order.last_barrier, own.known[lane], false};
        any.known.join(view.block_order.known);
        if (!block_scope) {
            device = any;
        } else if (is_own || !has_lane(own.fenced, lane)) {
            device = {};
        }
        if (is_own || block_scope || any.known.empty()) continue;
        own.acquired[lane] = any.known;
        own.knowing |= lane_bit[lane];
    }
    if (!is_own) own.fenced |= step.lanes;
}

void Ordering::release(const Step& step, unsigned lane, u64 channel) {
    const WarpView view(step);
    WarpOrder& own = view.warp_order;
    if (has_lane(own.fenced, lane)) publish(own.fences[lane], view, lane, channel);
    if (is_release_operation(*step.op)) publish(own.own_fences[lane], view, lane, channel);
}

void Ordering::publish(std::array<Fence, 2>& fences, const WarpView& view, unsigned lane,
                       u64 channel) {
    auto& [any, device] = fences;
    const bool reaches_others = channel >= barriers_per_block && !address::is_shared(channel);
    if (reaches_others && device.time != 0) channels_[channel].join(completed(device, view, lane));
    if (!reaches_others || any.time != device.time)
        view.block_order.channels[channel].join(completed(any, view, lane));
}

void Ordering::acquire(const Step& step, unsigned lane, u64 channel) {
    const WarpView view(step);
    for (const auto* channels : {&channels_, &view.block_order.channels}) {
        const auto found = channels->find(channel);
        if (found == channels->end()) continue;
        view.warp_order.known[lane].join(found->second);
        if (step.op->order == Order::acquire || step.op->order == Order::acquire_release) {
            view.warp_order.acquired[lane].join(found->second);
        }
        view.warp_order.knowing |= lane_bit[lane];
    }
}

}  // namespace warpsim
