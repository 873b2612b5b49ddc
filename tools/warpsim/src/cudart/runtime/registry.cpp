#include "runtime/registry.hpp"

#include "runtime/work.hpp"

namespace warpsim {

Module& Registry::module_of(Binary& binary) {
    if (binary.ptx.empty())
        throw ptx::Error("an object file with no readable PTX; compile it with warpsim-nvcc");
    if (!binary.module) binary.module = simulator_.load(binary.ptx);
    return *binary.module;
}

Module* Registry::debug_module_of(Binary& binary) {
    if (!binary.debug_module && !binary.debug_ptx.empty()) {
        try {
            binary.debug_module = simulator_.load(binary.debug_ptx, &module_of(binary));
        } catch (const ptx::Error&) {
            binary.debug_ptx = {};
        }
    }
    return binary.debug_module.get();
}

KernelEntry& Registry::kernel(const void* host_function) {
    const auto found = kernels.find(host_function);
    require(found != kernels.end(), cudaErrorInvalidDeviceFunction);
    KernelEntry& entry = found->second;
    if (!entry.kernel) {
        entry.kernel = module_of(*entry.binary).kernel(entry.symbol);
        require(entry.kernel.has_value(), cudaErrorInvalidDeviceFunction);
        static_cast<Resources&>(entry) = resources_of(entry.symbol, entry.binary->ptxas_log);
    }
    return entry;
}

Region& Registry::variable(const void* host_address) {
    const auto found = variables.find(host_address);
    require(found != variables.end(), cudaErrorInvalidSymbol);
    Region* region = module_of(*found->second.first).variable(found->second.second);
    require(region != nullptr, cudaErrorInvalidSymbol);
    return *region;
}

}  // namespace warpsim
