// The observer that records a sample of a launch.
#pragma once

#include "code/machine_code.hpp"
#include "sample/block_choice.hpp"
#include "sample/loop_shortener.hpp"
#include "sample/request_recorder.hpp"

namespace warpsim {

// The floating-point operations of the blocks that ran, for each arithmetic unit.
using Operations = std::array<double, arithmetic_units>;

class Recorder : public Sample {
public:
    // The replay will have `resident_warps` at a time, and would like `wanted` blocks.
    Recorder(const MachineCode& code, const LaunchSetup& setup, unsigned resident_warps, u64 wanted,
             double effort);

    [[nodiscard]] Interests interests() const override {
        return {.instructions = true, .accesses = true};
    }
    std::optional<u64> next_block(bool others_wait) override;
    [[nodiscard]] u64 blocks_run() const override { return blocks_run_; }

    [[nodiscard]] double work_factor() const override {
        return work_left_out_ > 0 ? 1 + work_left_out_ / work_run_ : 1;
    }

    void on_block_start(const BlockInfo& block) override;
    void on_instruction(const WarpStep& event, LaneMask arrived) override;
    void on_access(const MemoryAccess& event) override;
    void on_prefetch(const Access& access) override { on_access(access); }
    void on_barrier(const BarrierRelease& barrier) override;
    void on_block_end(const BlockInfo& block) override;

    BlockChoice choice;
    RequestRecorder requests;
    std::vector<BlockTrace> sample;  // The first block to run comes first.
    BlockTrace longest;              // Of the blocks that are not in the sample.
    Operations operations{};
    bool blocks_waited = false;

private:
    struct Running {
        BlockChoice::Role role = BlockChoice::Role::sample;
        BlockTrace trace;
        LoopShortener loops{};
    };

    Running& state_of(const Block& block);
    const PtxOutline::Place& place_of(const Step& step);

    const MachineCode& code_;
    u64 most_work_per_warp_;
    u64 blocks_run_ = 0;
    double work_run_ = 0;
    double work_left_out_ = 0;
    BlockChoice::Role next_role_ = BlockChoice::Role::sample;
    const Block* last_block_ = nullptr;
    Running* last_state_ = nullptr;
    const Function* last_function_ = nullptr;
    const PtxOutline::Place* last_places_ = nullptr;
    bool is_new_request_ = false;
};

}  // namespace warpsim
