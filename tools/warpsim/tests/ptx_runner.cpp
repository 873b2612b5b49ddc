#include "ptx_runner.hpp"

#include <cstring>

namespace warpsim::test {

PtxRun run_ptx(Simulator& simulator, Module& module, const std::vector<u64>& operands, Extent grid,
               Extent block) {
    DeviceMemory& memory = simulator.memory;
    PtxRun run;
    run.results.resize(grid.volume() * block.volume());
    Region& in = *memory.allocate(RegionKind::device, operands.size() * sizeof(u64));
    Region& out = *memory.allocate(RegionKind::device, run.results.size() * sizeof(u64));
    std::memcpy(in.data, operands.data(), in.bytes);
    std::memset(in.written, well_defined, in.bytes);

    const std::optional<Kernel> kernel = module.kernel("form");
    if (!kernel || kernel->static_shared_bytes > 65536)
        throw ptx::Error("no kernel that can be launched");
    LaunchSetup setup;
    setup.grid = grid;
    setup.block = block;
    setup.parameters.resize(16);
    std::memcpy(setup.parameters.data(), std::array{in.base, out.base}.data(), 16);
    Footprint footprint;
    DeviceOutput output;
    try {
        simulator.run({module, *kernel}, setup, FaultLog(simulator.sources), run.launch, footprint,
                      output);
    } catch (const Stop&) {         // The fault says why.
    } catch (const KernelError&) {  // Likewise.
    }
    std::memcpy(run.results.data(), out.data, out.bytes);
    run.faults = simulator.faults.take();
    return run;
}

PtxRun run_ptx(const std::string& text, const std::vector<u64>& operands, Extent grid, Extent block,
               u64 budget) {
    Simulator simulator;
    simulator.hang_budget = budget;
    return run_ptx(simulator, *simulator.load(text), operands, grid, block);
}

}  // namespace warpsim::test
