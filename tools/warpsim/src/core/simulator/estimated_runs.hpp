// Runs launches for their estimated time: only a sample of a large one, and a repeated one once.
#pragma once

#include <map>
#include <tuple>

#include "simulator/estimator.hpp"
#include "simulator/simulator.hpp"

namespace warpsim {

class EstimatedRuns {
public:
    EstimatedRuns(Simulator& simulator, std::unique_ptr<Estimator> model)
        : estimator(std::move(model)), simulator_(simulator) {}

    // Like Simulator::run. The counters of a sampled launch are scaled to its whole grid.
    void run(KernelCode code, const LaunchSetup& setup, Launch& launch, Footprint& footprint,
             DeviceOutput& output);

    const std::unique_ptr<Estimator> estimator;
    bool has_sampled = false;
    bool has_left_out_checks = false;

private:
    // The kernel, its grid, block and dynamic shared memory, and its arguments.
    using Call = std::tuple<const Kernel*, std::array<u32, 7>, std::vector<u8>>;

    [[nodiscard]] bool may_read_incomplete_data(const LaunchSetup& setup) const;
    void leave_out_checks();

    Simulator& simulator_;
    std::map<Call, Launch> sampled_;  // Only kernels whose time cannot depend on their data.
    u64 checked_steps_ = 0;
};

}  // namespace warpsim
