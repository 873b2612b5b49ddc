#include "system/gpu.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <utility>

namespace course {
namespace {

#ifdef COURSE_CUDA_MAJOR
constexpr int toolkit_major = COURSE_CUDA_MAJOR;
#else
constexpr int toolkit_major = 0;
#endif

// From the driver API's CUdevice_attribute.
constexpr int compute_capability_major = 75;
constexpr int compute_capability_minor = 76;

// The driver is loaded by name, so that this program starts on machines that have none.
template <typename... Arguments>
bool call(void* driver, const char* name, Arguments... arguments) {
    auto* function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
    return function != nullptr && function(arguments...) == 0;
}

Gpu probe() {
    void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (driver == nullptr) return {.missing = "needs an NVIDIA GPU and its driver"};

    int device = 0;
    int version = 0;
    int major = 0;
    int minor = 0;
    std::array<char, 256> name{};
    if (!call(driver, "cuInit", 0U) || !call(driver, "cuDeviceGet", &device, 0) ||
        !call(driver, "cuDriverGetVersion", &version) ||
        !call(driver, "cuDeviceGetName", name.data(), static_cast<int>(name.size()), device) ||
        !call(driver, "cuDeviceGetAttribute", &major, compute_capability_major, device) ||
        !call(driver, "cuDeviceGetAttribute", &minor, compute_capability_minor, device)) {
        return {.missing = "needs an NVIDIA GPU, and the driver finds none"};
    }
    const int capability = major * 10 + minor;
    if (std::string reason = why_unusable(toolkit_major, version / 1000, capability);
        !reason.empty()) {
        return {.missing = std::move(reason), .unusable = name.data()};
    }
    return {.name = name.data(), .capability = capability};
}

}  // namespace

std::string why_unusable(int toolkit, int driver, int capability) {
    constexpr int pascal = 60;  // The first with atomicAdd for double, and with page migration.
    constexpr int turing = 75;  // The oldest that CUDA 13 compiles for.
    if (capability < pascal) {
        return fmt::format("needs compute capability 6.0, and this GPU has {}.{}", capability / 10,
                           capability % 10);
    }
    const char* const cure = "put a CUDA 12 nvcc first on PATH (see docs/setup.md)";
    if (capability < turing && toolkit > 12) {
        return fmt::format("needs CUDA 12 for a GPU of compute capability {}.{}: {}",
                           capability / 10, capability % 10, cure);
    }
    if (driver < toolkit) {
        return fmt::format("needs a driver for CUDA {}, and this one stops at CUDA {}{}", toolkit,
                           driver, driver == 12 ? fmt::format(": update it, or {}", cure) : "");
    }
    return "";
}

const Gpu& nvidia_gpu() {
    static const Gpu gpu = probe();
    return gpu;
}

std::string fallback_note() {
    const Gpu& gpu = nvidia_gpu();
    if (gpu.unusable.empty()) return "";
    return fmt::format("Your GPU ({}) was not used: that {}.\n", gpu.unusable, gpu.missing);
}

}  // namespace course
