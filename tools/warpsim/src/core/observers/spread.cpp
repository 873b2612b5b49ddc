// Measures how a launch's memory accesses are spread over its threads, warps and blocks.
#include <algorithm>
#include <utility>

#include "observers/observers.hpp"

namespace warpsim {
namespace {

struct WarpShare {
    Lanes<u32> global_stores{};
    u64 requests = 0;  // Since the block's last barrier.
};

struct BlockShare {
    u64 accesses = 0;
    u64 chain = 0;  // Up to its last barrier.
};

class SpreadMeter : public InternalObserver {
public:
    explicit SpreadMeter(Launch& launch) : launch_(launch) {}

    [[nodiscard]] Interests interests() const override { return {.accesses = true}; }

    void on_access(const MemoryAccess& event) override {
        const Access& access = internal(event);
        const StateSpace space = access.region().space;
        const bool global = space == StateSpace::global;
        if (!access.request->is_counted || (!global && space != StateSpace::shared)) return;
        auto& warp = access.step->warp->attached<WarpShare>();
        warp.requests += access.is_first_part ? 1 : 0;
        access.step->block().attached<BlockShare>().accesses += lane_count(access.lanes);
        if (!global || access.request->kind == AccessKind::load) return;
        for (unsigned lane = 0; lane < warp_size; ++lane)
            warp.global_stores[lane] += has_lane(access.lanes, lane) ? 1 : 0;
    }

    void on_barrier(const BarrierRelease& barrier) override {
        if (barrier.is_whole_block) wait_for_busiest_warp(internal(*barrier.block));
    }

    void on_block_end(const BlockInfo& info) override {
        const Block& block = internal(info);
        wait_for_busiest_warp(block);
        const BlockShare share = std::exchange(block.attached<BlockShare>(), {});
        launch_.max_accesses_per_block = std::max(launch_.max_accesses_per_block, share.accesses);
        launch_.longest_chain = std::max(launch_.longest_chain, share.chain);
        for (const Warp& warp : block.warps) {
            for (u32& count : warp.attached<WarpShare>().global_stores) {
                launch_.storing_threads += count > 0 ? 1 : 0;
                launch_.max_stores_per_thread = std::max<u64>(launch_.max_stores_per_thread, count);
                count = 0;
            }
        }
    }

private:
    static void wait_for_busiest_warp(const Block& block) {
        u64 most = 0;
        for (const Warp& warp : block.warps)
            most = std::max(most, std::exchange(warp.attached<WarpShare>().requests, 0));
        block.attached<BlockShare>().chain += most;
    }

    Launch& launch_;
};

}  // namespace

ObserverPtr measure_spread(Launch& launch) { return std::make_unique<SpreadMeter>(launch); }

}  // namespace warpsim
