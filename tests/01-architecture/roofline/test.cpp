#include <course/test.hpp>

#include "roofline.hpp"

using namespace course;

namespace {

// Any order of the few operations is within a few roundings; 1 - fraction magnifies those by at
// most 100. A wrong formula is out by far more.
const Tolerance rounding{.relative = 1000 * unit_roundoff<double>};

constexpr Kernel vector_add{1, 2, 1, Precision::fp32};

const char* name_of(Precision precision) { return precision == Precision::fp64 ? "FP64" : "FP32"; }

double bytes_moved(const Kernel& kernel) {
    const std::size_t size = kernel.precision == Precision::fp64 ? sizeof(double) : sizeof(float);
    return (kernel.loads + kernel.stores) * static_cast<double>(size);
}

// The reference works with times, in nanoseconds for one element, so it shares no formula with
// the solution.
double memory_time(const Gpu& gpu, const Kernel& kernel) {
    return bytes_moved(kernel) / gpu.bandwidth;
}

double compute_time(const Gpu& gpu, const Kernel& kernel) {
    const int slowdown = kernel.precision == Precision::fp64 ? gpu.fp64_ratio : 1;
    return kernel.flops * slowdown / gpu.fp32_gflops;
}

// Intensities are spread evenly over five orders of magnitude, so both bounds come up often.
// Values that are reused make the counts fractions, and a kernel may only load or only store.
std::vector<Kernel> some_kernels() {
    std::vector<Kernel> kernels = {vector_add,
                                   {2, 2, 0, Precision::fp64},
                                   {3, 0, 1, Precision::fp32},
                                   {0.25, 0.125, 0.5, Precision::fp32}};
    for (int count = 0; count < 100; ++count) {
        kernels.push_back({std::pow(10, random_value<double>(0, 4)), random_value<int>(1, 36) / 4.0,
                           random_value<int>(0, 12) / 4.0,
                           count % 2 == 0 ? Precision::fp32 : Precision::fp64});
    }
    return kernels;
}

std::vector<Gpu> some_gpus() {
    std::vector<Gpu> all(gpus.begin(), gpus.end());
    all.push_back({"a random GPU", random_value<double>(1e3, 1e5), random_value<int>(2, 64),
                   random_value<double>(100, 5000)});
    return all;
}

std::string describe(const Kernel& kernel) {
    return fmt::format("{} flops = {:.6g}, loads = {}, stores = {}", name_of(kernel.precision),
                       kernel.flops, kernel.loads, kernel.stores);
}

}  // namespace

TEST_CASE("intensity is operations for each byte moved") {
    for (const Kernel& kernel : some_kernels()) {
        INFO(describe(kernel));
        require_close("intensity", intensity(kernel), kernel.flops / bytes_moved(kernel), rounding,
                      {.advice = "Count loads and stores, in bytes of the kernel's precision."});
    }
}

TEST_CASE("the peak depends on the precision") {
    for (const Gpu& gpu : some_gpus()) {
        for (const Precision precision : {Precision::fp32, Precision::fp64}) {
            INFO(gpu.name << ", " << name_of(precision));
            require_close("peak_gflops", peak_gflops(gpu, precision),
                          1 / compute_time(gpu, {1, 0, 0, precision}), rounding);
        }
    }
}

TEST_CASE("a kernel is held back by the lower of the two roofs") {
    for (const Gpu& gpu : some_gpus()) {
        for (const Kernel& kernel : some_kernels()) {
            INFO(gpu.name << ", " << describe(kernel));
            const double memory = memory_time(gpu, kernel);
            const double compute = compute_time(gpu, kernel);
            require_close("attainable_gflops", attainable_gflops(gpu, kernel),
                          kernel.flops / std::max(memory, compute), rounding);
            require((bound(gpu, kernel) == Bound::memory) == (memory > compute),
                    "bound is wrong: this kernel is {}-bound. For one element, memory needs {:.3g} "
                    "ns and the {} units {:.3g} ns.",
                    memory > compute ? "memory" : "compute", memory, name_of(kernel.precision),
                    compute);
        }
    }
}

TEST_CASE("the part that stays on the CPU limits the whole program") {
    std::vector<double> fractions = random_values<double>(20, 0.01, 0.99);
    fractions.insert(fractions.begin(), {0.9, 0});
    for (const double fraction : fractions) {
        const double factor = random_value<int>(8, 800) / 4.0;
        CAPTURE(fraction, factor);
        require_close("amdahl_speedup", amdahl_speedup(fraction, factor),
                      factor / (factor - fraction * (factor - 1)), rounding);
        require_close("amdahl_limit", amdahl_limit(fraction), 1 + fraction / (1 - fraction),
                      rounding);
    }
    require_close("amdahl_speedup(1, 2.5)", amdahl_speedup(1, 2.5), 2.5, rounding);
    require_close("amdahl_speedup(0.5, 0.25)", amdahl_speedup(0.5, 0.25), 0.4, rounding,
                  {.advice = "A factor below 1 makes that part slower."});
}

TEST_CASE("the model can be put to use") {
    // For each multiply-add: two loads, or one 64th of that when tiles are reused.
    const std::array<Kernel, 3> kernels = {vector_add, Kernel{2, 2, 0, Precision::fp64},
                                           Kernel{2, 2.0 / 64, 0, Precision::fp64}};
    note("GFLOP/s at best     vector-add, FP32      naive matmul, FP64      tiled matmul, FP64");
    for (const Gpu& gpu : gpus) {
        std::string row = fmt::format("{:<12}", gpu.name);
        for (const Kernel& kernel : kernels) {
            row += fmt::format("{:>14.0f} {:<9}", attainable_gflops(gpu, kernel),
                               bound(gpu, kernel) == Bound::memory ? "(memory)" : "(compute)");
        }
        note(row);
    }
}
