// Bounds the -G pass of a launch, and takes back what it wrote before the optimised pass runs.
#include <algorithm>
#include <map>

#include "observers/observers.hpp"

namespace warpsim {
namespace {

constexpr u32 page_bytes = 1024;
constexpr u64 representative_blocks = 16;

class DebugPassLimiter : public InternalObserver {
public:
    DebugPassLimiter(Grid& grid, u64 budget) : grid_(grid), budget_(budget) {}

    [[nodiscard]] Interests interests() const override { return {.accesses = true}; }
    [[nodiscard]] bool watches_loops() const override { return true; }

    // Once several blocks have run to their end, more of the same is worth less.
    void on_block_end(const BlockInfo& /*block*/) override {
        if (++blocks_ended_ == representative_blocks) budget_ /= 6;
    }

    void on_call(Frame& /*callee*/) override { stop_if_spent(); }
    void on_loop(const Step& /*step*/) override { stop_if_spent(); }

    void on_access(const MemoryAccess& event) override {
        const Access& access = internal(event);
        const Region& region = access.region();
        if (access.request->kind == AccessKind::load || region.space != StateSpace::global) return;
        u32 previous = ~0U;
        for (const u32 offset : access.offsets) {
            for (const u32 page :
                 {offset / page_bytes, (offset + access.request->bytes - 1) / page_bytes}) {
                if (page == previous) continue;
                previous = page;
                const u64 begin = u64{page} * page_bytes;
                const u64 bytes = std::min<u64>(page_bytes, region.bytes - begin);
                save(region.data + begin, bytes);
                if (region.written != nullptr) save(region.written + begin, bytes);
            }
        }
    }

    void on_launch_end() override {
        for (const auto& [place, bytes] : saved_) std::copy(bytes.begin(), bytes.end(), place);
    }

private:
    void stop_if_spent() const {
        if (grid_.steps > budget_) throw Stop{};
    }

    void save(u8* place, u64 bytes) {
        const auto [entry, is_new] = saved_.try_emplace(place, place, place + bytes);
        if (is_new) grid_.steps += 50;  // So that the budget bounds memory too.
    }

    Grid& grid_;
    u64 budget_;
    u64 blocks_ended_ = 0;
    std::map<u8*, std::vector<u8>> saved_;
};

}  // namespace

ObserverPtr limit_debug_pass(Grid& grid, u64 budget) {
    return std::make_unique<DebugPassLimiter>(grid, budget);
}

}  // namespace warpsim
