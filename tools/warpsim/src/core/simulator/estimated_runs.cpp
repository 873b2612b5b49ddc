#include "simulator/estimated_runs.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <exception>

#include "report/counter_fields.hpp"

namespace warpsim {
namespace {

// The checks make a run several times slower.
constexpr u64 checked_steps_per_launch = 1'500'000;
constexpr u64 checked_steps_per_program = 12'000'000;

EstimatedKernel with_callees(KernelCode code) {
    Module& module = code.module;
    EstimatedKernel kernel{module.text(), module.syntax_of(code.kernel.function).name, {}};
    std::vector<u32> reached = {code.kernel.function};
    const auto reach = [&](u32 index) {
        if (std::ranges::find(reached, index) == reached.end()) reached.push_back(index);
    };
    for (std::size_t next = 0; next < reached.size(); ++next) {
        kernel.functions.push_back(&module.function(reached[next]));
        for (const Instruction& op : kernel.functions.back()->code) {
            if (op.flow != Flow::call) continue;
            if (op.in.empty()) reach(op.callee);
            for (u32 any = 0; !op.in.empty() && any < module.function_count(); ++any) {
                if (module.syntax_of(any).has_body && !module.syntax_of(any).is_kernel) reach(any);
            }
        }
    }
    return kernel;
}

void scale_counts(Launch& launch, double factor) {
    const auto scale = [factor](u64& count) {
        count = std::llround(static_cast<double>(count) * factor);
    };
    for (const auto& [name, field] : counter_fields) {
        scale(launch.*field);
        for (LineCounters& line : launch.lines) scale(line.*field);
    }
    scale(launch.storing_threads);
}

}  // namespace

bool EstimatedRuns::may_read_incomplete_data(const LaunchSetup& setup) const {
    DeviceMemory& memory = simulator_.memory;
    for (std::size_t at = 0; at + sizeof(u64) <= setup.parameters.size(); at += sizeof(u64)) {
        u64 address = 0;
        std::memcpy(&address, &setup.parameters[at], sizeof address);
        const Region* region = memory.find(address);
        if (region != nullptr && region->is_incomplete) return true;
    }
    return std::ranges::any_of(memory.regions(), [](const auto& entry) {
        return entry.second.is_incomplete && entry.second.kind == RegionKind::variable;
    });
}

// Nothing has recorded which bytes the unchecked work wrote, or would have written.
void EstimatedRuns::leave_out_checks() {
    has_left_out_checks = true;
    for (auto& entry : simulator_.memory.regions()) entry.second.written = nullptr;
}

void EstimatedRuns::run(KernelCode code, const LaunchSetup& setup, Launch& launch,
                        Footprint& footprint, DeviceOutput& output) {
    const Call call{&code.kernel,
                    {setup.grid.x, setup.grid.y, setup.grid.z, setup.block.x, setup.block.y,
                     setup.block.z, setup.dynamic_shared_bytes},
                    setup.parameters};
    if (const auto known = sampled_.find(call); known != sampled_.end()) {
        launch = known->second;
        has_sampled = has_left_out_checks = true;
        return;
    }
    const EstimatedKernel kernel = with_callees(code);
    const bool depends_on_data = estimator->depends_on_data(kernel);

    // With indices that an earlier sample left unwritten, a correct kernel can show any fault.
    const bool is_trusted = !depends_on_data || !may_read_incomplete_data(setup);
    FaultLog ignored(simulator_.sources);
    Grid grid(code.module, code.kernel, setup, simulator_.memory,
              is_trusted ? simulator_.faults : ignored, is_trusted ? simulator_.warnings : ignored);
    const u64 left =
        checked_steps_per_program - std::min(checked_steps_, checked_steps_per_program);
    grid.checked_steps = is_trusted ? std::min(checked_steps_per_launch, left) : 0;
    simulator_.add_observers(grid, launch, footprint);
    std::unique_ptr<Sample> owned = estimator->sample(kernel, grid);
    Sample& sample = *owned;
    grid.picker = &sample;
    grid.add(std::move(owned));

    std::exception_ptr ending;
    try {
        grid.run();
    } catch (...) {
        ending = std::current_exception();
    }
    simulator_.take_output(grid, output);
    checked_steps_ += std::min(grid.steps, grid.checked_steps);
    const bool is_sampled = sample.blocks_run() < setup.grid.volume();
    if (is_sampled || grid.has_dropped_checks) leave_out_checks();
    if (ignored.total(FaultKind::unsupported) > 0) {
        simulator_.faults.adopt(ignored, FaultKind::unsupported);
    } else if (!is_trusted) {
        ending = nullptr;
    }
    if (ending) std::rethrow_exception(ending);

    launch.estimate = sample.estimate();
    if (!is_sampled) return;
    has_sampled = true;
    scale_counts(launch, static_cast<double>(setup.grid.volume()) /
                             static_cast<double>(std::max<u64>(sample.blocks_run(), 1)));
    if (depends_on_data || !launch.estimate) return;
    Launch& kept = sampled_[call] = launch;
    if (kept.estimate) kept.estimate->page_fault_seconds = 0;
}

}  // namespace warpsim
