// bench-estimator PROBLEM SIZE MODULE: runs one rung on warpsim, with WARPSIM_ESTIMATE set, and
// prints a course::estimate_line. It checks no result. It exits with 2 if the problem is too large.
// With no arguments, it only shows whether warpsim accepts the GPU.
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <array>
#include <cstdio>

#include "device.hpp"
#include "protocol.hpp"
#include "system/estimated_run.hpp"
#include "warpsim/warpsim.hpp"

namespace bench {
namespace {

constexpr std::size_t largest_filled_input = std::size_t{1} << 28;
constexpr std::size_t filled_part = std::size_t{1} << 22;

// Memory that is never written takes none of the host's, and reads as zeros.
Array allocate(std::size_t bytes, const char* name) {
    Array array;
    if (bytes == 0) return array;
    if (cudaMalloc(&array.memory, bytes) != cudaSuccess) {
        throw Unavailable(
            "for an estimate, each array must take less than 4 GiB, and all must fit in the GPU's "
            "memory");
    }
    warpsim::name_buffer(array.memory, name);
    return array;
}

void fill(std::byte* a, const Layout& layout) {
    if (layout.a > largest_filled_input) {
        throw Unavailable("this estimate needs real input, which may take at most 256 MiB");
    }
    for (std::size_t first = 0; first < layout.a; first += filled_part) {
        const Bytes part = layout.part_of_a(first, std::min(filled_part, layout.a - first));
        cudaMemcpy(a + first, part.data(), part.size(), cudaMemcpyHostToDevice);
    }
}

course::EstimatedRun estimate(const std::string& problem, int size, const std::string& module) {
    const Layout layout = layout_of(problem, size);
    const std::array<float, std::size_t{filter_side} * filter_side> weights{};
    const Operands operands{.a = allocate(layout.a, "the input"),
                            .b = allocate(layout.b, "the second input"),
                            .out = allocate(layout.out, "the output"),
                            .scratch = allocate(layout.scratch, "the scratch space"),
                            .scratch_bytes = layout.scratch,
                            .weights = weights.data(),
                            .n = size};
    if (layout.part_of_a != nullptr) fill(operands.a, layout);
    RungFunction* const run = load_entry(module, problem.substr(0, problem.find('/')));
    cudaDeviceSynchronize();
    warpsim::take_report();  // The preparations are not part of the time.

    run(operands);
    const cudaError_t status = cudaDeviceSynchronize();
    course::EstimatedRun result = course::summarize_estimate(warpsim::take_report());
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
    return result;
}

}  // namespace
}  // namespace bench

int main(int count, char** values) try {
    if (!warpsim::is_estimating() || (count != 1 && count != 4)) {
        throw bench::Unavailable("This program is for ./course bench to start.");
    }
    if (count == 1) return 0;
    fmt::print("{}",
               course::estimate_line(bench::estimate(values[1], std::stoi(values[2]), values[3])));
    return 0;
} catch (const bench::Unavailable& unavailable) {
    fmt::print(stderr, "{}\n", unavailable.what());
    return 2;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
