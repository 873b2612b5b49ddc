// Runs launches for their estimated time: only a sample of a large one.
#pragma once

#include <exception>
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

    struct Known {
        Launch launch;
        bool ran_whole = false;
    };

    [[nodiscard]] std::vector<Region*> regions_in_reach(const LaunchSetup& setup) const;
    std::exception_ptr run_grid(Grid& grid, bool is_checked, DeviceOutput& output);
    void repeat(KernelCode code, const LaunchSetup& setup, const Known& known, Launch& launch,
                Footprint& footprint, DeviceOutput& output);
    void leave_out_checks();

    Simulator& simulator_;
    std::map<Call, Known> known_;  // Only kernels whose time cannot depend on their data.
    u64 checked_steps_ = 0;
    u64 repeated_steps_ = 0;
    u64 launches_left_out_ = 0;
};

}  // namespace warpsim
