// Runs PTX text in this process, under every check, with no nvcc and no runtime.
#pragma once

#include <string>
#include <vector>

#include "simulator/simulator.hpp"

namespace warpsim::test {

struct PtxRun {
    std::vector<u64> results;
    std::vector<Fault> faults;
    Launch launch;
};

// Launches `form(operands, results)`, where each thread has one result. Throws ptx::Error.
PtxRun run_ptx(Simulator& simulator, Module& module, const std::vector<u64>& operands, Extent grid,
               Extent block);

// The same on a new simulator.
PtxRun run_ptx(const std::string& text, const std::vector<u64>& operands, Extent grid, Extent block,
               u64 budget = 1'000'000);

}  // namespace warpsim::test
