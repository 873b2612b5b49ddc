#include <course/cuda.hpp>

#include "device-query.hpp"

using namespace course;

namespace {

// Loose enough for arithmetic in floats, and tight enough to tell 1,000 from 1,024.
const Tolerance tolerance{.relative = 1e-3};

struct Chip {
    warpsim::DeviceModel model;
    int cores_per_multiprocessor;
};

std::vector<Chip> chips() {
    return {
        {{"A100", 8, 0, 108, 1'410'000, 1'215'000, 5120}, 64},
        {{"K40", 3, 5, 15, 876'000, 3'004'000, 384}, 192},
        {{"P100", 6, 0, 56, 1'480'000, 715'000, 4096}, 64},
        {{"GTX 1080", 6, 1, 20, 1'733'000, 5'005'000, 256}, 128},
        {{"T4", 7, 5, 40, 1'590'000, 5'001'000, 256}, 64},
        {{"H100", 9, 0, 132, 1'980'000, 2'619'000, 5120}, 128},
        {{"a made-up GPU", 8, 6, random_value<int>(10, 200), random_value<int>(900'000, 2'500'000),
          random_value<int>(700'000, 9'000'000), 64 * random_value<int>(2, 96)},
         128},
    };
}

int ask(cudaDeviceAttr attribute) {
    int value = 0;
    require_success(cudaDeviceGetAttribute(&value, attribute, 0), "cudaDeviceGetAttribute");
    return value;
}

Chip real_chip() {
    const int major = ask(cudaDevAttrComputeCapabilityMajor);
    const int minor = ask(cudaDevAttrComputeCapabilityMinor);
    return {
        {"this GPU", major, minor, ask(cudaDevAttrMultiProcessorCount), ask(cudaDevAttrClockRate),
         ask(cudaDevAttrMemoryClockRate), ask(cudaDevAttrGlobalMemoryBusWidth)},
        major == 7 || (major == 8 && minor == 0) ? 64 : 128};
}

// Names the slip that would explain the ratio between the two, if there is a likely one.
std::string diagnose(double got, double expected, const char* about_two) {
    const auto off_by = [&](double ratio) { return std::abs(got / expected / ratio - 1) < 0.01; };
    if (off_by(0.5)) return fmt::format("That is half. {}", about_two);
    if (off_by(8)) return "That is 8 times too much: the bus width is in bits.";
    if (off_by(1e3) || off_by(1e-3)) return "That is out by 1,000: the clocks are in kHz.";
    if (off_by(1e9 / (1 << 30))) return "Here giga is 10^9, not 2^30.";
    return got == 0 ? "" : "Check the units, and that no product of ints overflows.";
}

// While this is set, the machine seems to have a device 1: device 0 with both clocks halved.
bool has_second_device = false;

int real_device(int device) { return has_second_device && device == 1 ? 0 : device; }

}  // namespace

// The linker sends the answer's calls here. CUDA 12 has a second name for the properties.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define JOIN(prefix, name) prefix##name
#define PREFIXED(prefix, name) JOIN(prefix, name)

extern "C" {

cudaError_t __real_cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device);
cudaError_t PREFIXED(__real_, cudaGetDeviceProperties)(cudaDeviceProp* properties, int device);
cudaError_t __real_cudaSetDevice(int device);

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
    const cudaError_t status = __real_cudaDeviceGetAttribute(value, which, real_device(device));
    const bool is_clock = which == cudaDevAttrClockRate || which == cudaDevAttrMemoryClockRate;
    if (is_clock && device != real_device(device)) *value /= 2;
    return status;
}

cudaError_t PREFIXED(__wrap_, cudaGetDeviceProperties)(cudaDeviceProp* properties, int device) {
    const cudaError_t status =
        PREFIXED(__real_, cudaGetDeviceProperties)(properties, real_device(device));
#if CUDART_VERSION < 13000
    if (device != real_device(device)) {
        properties->clockRate /= 2;
        properties->memoryClockRate /= 2;
    }
#endif
    return status;
}

cudaError_t __wrap_cudaSetDevice(int device) { return __real_cudaSetDevice(real_device(device)); }

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

TEST_CASE("the peaks follow from the device's attributes") {
    for (const Chip& chip : simulated() ? chips() : std::vector{real_chip()}) {
        const warpsim::DeviceModel& model = chip.model;
        course::set_device_model(model);
        double bandwidth = 0;
        double gflops = 0;
        run_on_device([&] {
            bandwidth = peak_bandwidth(0);
            gflops = peak_gflops(0);
        });

        INFO(model.name);
        const double bytes_a_second = 1e3 * model.memory_clock_khz * model.memory_bus_bits / 4;
        const std::string bandwidth_advice = diagnose(
            bandwidth, bytes_a_second / 1e9, "Memory transfers on both edges of its clock.");
        require_close("peak_bandwidth", bandwidth, bytes_a_second / 1e9, tolerance,
                      {.advice = bandwidth_advice});

        const double operations_a_second =
            2e3 * model.clock_khz * model.multiprocessors * chip.cores_per_multiprocessor;
        const std::string gflops_advice =
            diagnose(gflops, operations_a_second / 1e9, "A multiply-add is two operations.");
        require_close("peak_gflops", gflops, operations_a_second / 1e9, tolerance,
                      {.advice = gflops_advice});

        note(fmt::format("{:<14}{:>7.0f} GB/s{:>8.0f} GFLOP/s", model.name, bandwidth, gflops));
    }
}

TEST_CASE("the figures are those of the device that is asked for") {
    has_second_device = true;
    constexpr const char* advice =
        "In this test, device 1 is half as fast as device 0. Pass `device` to each query.";
    run_on_device([&] {
        require_close("peak_bandwidth(1)", peak_bandwidth(1), peak_bandwidth(0) / 2, tolerance,
                      {.advice = advice});
        require_close("peak_gflops(1)", peak_gflops(1), peak_gflops(0) / 2, tolerance,
                      {.advice = advice});
    });
    has_second_device = false;
}
