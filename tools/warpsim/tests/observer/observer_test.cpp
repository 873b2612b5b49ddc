// An outside program's view of a launch, through the public headers alone.
#include <cuda_runtime.h>

#include <bit>
#include <cstring>
#include <functional>
#include <numeric>
#include <warpsim/observer.hpp>
#include <warpsim/warpsim.hpp>

#include "../catch.hpp"
#include "kernels.hpp"

using namespace warpsim;

namespace {

// Logs the rare events, and passes the frequent ones to the functions that a test gives it.
struct Watcher : Observer {
    Watcher() {
        std::vector<float> values(128);
        std::iota(values.begin(), values.end(), 0.0F);
        cudaMalloc(&in, 512);
        cudaMalloc(&out, 512);
        cudaMemcpy(in, values.data(), 512, cudaMemcpyHostToDevice);
        name_buffer(in, "in");
        take_report();
        add_observer(*this);
    }

    ~Watcher() override {
        remove_observer(*this);
        cudaFree(in);
        cudaFree(out);
    }

    [[nodiscard]] Interests interests() const override {
        return {instruction != nullptr, result != nullptr, access != nullptr, sees_debug_pass};
    }

    void on_launch_start(const LaunchInfo& launch) override {
        launches.push_back(launch);
        log.append(launch.kernel).append(launch.is_debug_pass ? " -G(" : "(");
    }
    void on_launch_end() override { log += ")"; }
    void on_block_start(const BlockInfo& block) override {
        log.append("[").append(std::to_string(block.index[0]));
    }
    void on_block_end(const BlockInfo& /*block*/) override { log += "]"; }
    void on_barrier(const BarrierRelease& barrier) override {
        log.append(barrier.is_whole_block ? " all" : " part")
            .append(std::to_string(barrier.number));
        CHECK(barrier.arrived == std::array<LaneMask, 32>{~0U, ~0U});
    }
    void on_instruction(const WarpStep& step, LaneMask lanes) override { instruction(step, lanes); }
    void on_result(const WarpStep& step) override { result(step); }
    void on_access(const MemoryAccess& event) override { access(event); }

    std::function<void(const WarpStep&, LaneMask)> instruction;
    std::function<void(const WarpStep&)> result;
    std::function<void(const MemoryAccess&)> access;
    bool sees_debug_pass = false;
    std::vector<LaunchInfo> launches;
    std::string log;
    float* in = nullptr;
    float* out = nullptr;
};

unsigned global_thread(const WarpStep& step, unsigned lane) {
    return step.block_info().number * 64 + step.thread_index(lane)[0];
}

float as_float(std::uint64_t bits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

}  // namespace

TEST_CASE_METHOD(Watcher, "an observer sees launches, blocks and barriers until it is removed") {
    add_observer(*this);  // A second time changes nothing.
    launch_reverse(in, out);
    launch_neighbours(reinterpret_cast<int*>(out));
    remove_observer(*this);
    launch_reverse(in, out);
    CHECK(log == "reverse([0 all0][1 all0])neighbours([0 all0 part3][1 all0 part3])");
    const Report report = take_report();
    CHECK(report.faults.empty());
    CHECK(launches.at(0).grid.x == 2);
    CHECK(launches.at(0).block.x == 64);
    CHECK(launches.at(0).shared_bytes == 256);
    CHECK(launches.at(0).registers == report.launches.at(0).registers);
}

TEST_CASE_METHOD(Watcher, "the debug pass goes to an observer that asks for it") {
    sees_debug_pass = true;
    launch_reverse(in, out);
    CHECK(log == "reverse -G([0 all0][1 all0])reverse([0 all0][1 all0])");
}

TEST_CASE_METHOD(Watcher, "a launch that fails still ends") {
    launch_crash();
    CHECK(log == "neighbours([0 all0 part3)");
    CHECK(take_report().faults.size() == 1);
    clear_errors();
}

TEST_CASE_METHOD(Watcher, "instructions have their lanes and lines, and add up to the counters") {
    Counters counted;
    std::vector<LaneMask> storing_lanes;
    instruction = [&](const WarpStep& step, LaneMask arrived) {
        const InstructionInfo& op = step.instruction();
        if (op.synthetic) return;
        ++counted.instructions;
        counted.active_lanes += std::popcount(arrived);
        if (op.kind == InstructionKind::fp32) counted.float_operations += std::popcount(step.lanes);
        if (op.kind == InstructionKind::barrier) {
            CHECK(step.location().line == line_of_barrier);
            CHECK(step.warp_index() == counted.barriers++ % 2);
        }
        if (op.kind == InstructionKind::store && op.space == StateSpace::global) {
            CHECK(step.location().file.ends_with("observer/kernels.cu"));
            CHECK(step.location().line == line_of_store);
            CHECK(std::string(op.mnemonic).starts_with("st.global."));
            CHECK(step.call_depth() == 0);
            storing_lanes.push_back(step.lanes);
        }
    };
    launch_reverse(in, out);
    const Launch launch = take_report().launches.at(0);
    CHECK(storing_lanes == std::vector<LaneMask>{~0U, ~0U, ~0U, 0xF});
    CHECK(counted.instructions == launch.instructions);
    CHECK(counted.active_lanes == launch.active_lanes);
    CHECK(counted.barriers == 4);
    CHECK(counted.float_operations == 100);
}

TEST_CASE_METHOD(Watcher, "accesses have their addresses, buffers and data") {
    std::string order;
    access = [&](const MemoryAccess& event) {
        const bool loads = event.kind() == AccessKind::load;
        const bool shared = event.space() == StateSpace::shared;
        const WarpStep& step = event.warp_step();
        if (global_thread(step, 0) == 0)
            order += shared ? (loads ? 'l' : 's') : (loads ? 'L' : 'S');
        CHECK((event.is_counted() && event.is_first_part && event.lanes == step.lanes));
        CHECK(event.bytes_per_lane() == 4);
        const unsigned thread = global_thread(step, 3);
        if (shared) {
            CHECK(std::string(event.buffer_name()) == "tile");
            CHECK(event.shared_offset(3) == 4 * (loads ? 63 - thread % 64 : thread % 64));
            return;
        }
        const auto buffer = reinterpret_cast<std::uint64_t>(loads ? in : out);
        CHECK(event.buffer_address() == buffer);
        CHECK(event.addresses()[3] == buffer + 4 * thread);
        CHECK(std::string(event.buffer_name()) == (loads ? "in" : ""));
        CHECK(event.location().line == (loads ? line_of_load : line_of_store));
        float held = -1;
        std::memcpy(&held, event.data(3), sizeof held);
        CHECK(held == (loads ? thread : 0));
    };
    launch_reverse(in, out);
    CHECK(order == "LslS");
}

TEST_CASE_METHOD(Watcher, "registers hold operands before an instruction, and results after") {
    int checked = 0;
    instruction = [&](const WarpStep& step, LaneMask /*arrived*/) {
        const InstructionInfo& op = step.instruction();
        if (op.kind != InstructionKind::store || op.space != StateSpace::global) return;
        const unsigned thread = global_thread(step, 3);
        CHECK(as_float(step.values(op.in.at(1))[3]) == 2 * (thread ^ 63));
        CHECK(step.register_name(op.in.at(0)).starts_with("%rd"));
        CHECK_THROWS_AS(step.values({1'000'000}), std::out_of_range);
        ++checked;
    };
    result = [&](const WarpStep& step) {
        const InstructionInfo& op = step.instruction();
        if (op.kind != InstructionKind::load || op.space != StateSpace::global) return;
        CHECK(as_float(step.values(op.out.at(0))[3]) == global_thread(step, 3));
        ++checked;
    };
    launch_reverse(in, out);
    CHECK(checked == 8);
}

TEST_CASE_METHOD(Watcher, "shuffles and reducing barriers give results too") {
    std::vector<std::uint64_t> shuffled;
    std::vector<std::uint64_t> counts;
    result = [&](const WarpStep& step) {
        const InstructionInfo& op = step.instruction();
        const std::uint64_t value = step.values(op.out.at(0))[4];
        if (op.kind == InstructionKind::shuffle) shuffled.push_back(value);
        if (op.kind == InstructionKind::barrier) counts.push_back(value);
    };
    launch_neighbours(reinterpret_cast<int*>(out));
    CHECK(shuffled == std::vector<std::uint64_t>{5, 37, 5, 37});
    CHECK(counts == std::vector<std::uint64_t>(4, 10));
}
