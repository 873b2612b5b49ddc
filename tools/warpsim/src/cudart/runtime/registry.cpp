#include "runtime/registry.hpp"

#include <fmt/format.h>

#include <charconv>

#include "runtime/work.hpp"

namespace warpsim {
namespace {

// ptxas -v says, for each kernel:
//   Function properties for NAME
//       16 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
//   Used 12 registers, ...
void read_resources(std::string_view log, KernelEntry& entry) {
    const std::size_t start = log.find(fmt::format("Function properties for {}\n", entry.symbol));
    if (start == std::string_view::npos) return;
    const auto number_before = [&](std::string_view words, unsigned& number) {
        const std::size_t end = log.find(words, start);
        if (end == std::string_view::npos) return;
        std::from_chars(log.data() + log.find_last_not_of("0123456789", end - 1) + 1,
                        log.data() + end, number);
    };
    number_before(" bytes stack frame", entry.stack_bytes);
    number_before(" bytes spill stores", entry.spill_bytes);
    number_before(" registers", entry.registers);
}

}  // namespace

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
        read_resources(entry.binary->ptxas_log, entry);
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
