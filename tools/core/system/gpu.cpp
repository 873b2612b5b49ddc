#include "system/gpu.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>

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
    if (version / 1000 < toolkit_major) {
        return {.missing = fmt::format("needs a driver for CUDA {}, and this one stops at CUDA {}",
                                       toolkit_major, version / 1000),
                .unusable = name.data()};
    }
    if (major * 10 + minor < 75) {
        return {.missing = fmt::format("needs compute capability 7.5, and the {} has {}.{}",
                                       name.data(), major, minor),
                .unusable = name.data()};
    }
    return {.name = name.data(), .architecture = fmt::format("sm_{}{}", major, minor)};
}

}  // namespace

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
