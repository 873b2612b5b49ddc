#include "system/opencl_devices.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace course {
namespace {

// From CL/cl.h. The loader is opened by name, so that this builds and starts without OpenCL.
constexpr std::uint64_t cl_device_type_gpu = 1U << 2U;
constexpr std::uint64_t cl_device_type_cpu = 1U << 1U;
constexpr std::uint64_t cl_device_type_all = 0xFFFFFFFF;
constexpr unsigned cl_device_type = 0x1000;
constexpr unsigned cl_device_name = 0x102B;

template <typename... Values>
bool call_loader(void* loader, const char* name, Values... values) {
    auto* function = reinterpret_cast<int (*)(Values...)>(dlsym(loader, name));
    return function != nullptr && function(values...) == 0;
}

// `first` are the arguments of `name` before its capacity, array and count.
template <typename... Values>
std::vector<void*> handles(void* loader, const char* name, Values... first) {
    constexpr unsigned capacity = 64;
    std::vector<void*> found(capacity);
    unsigned count = 0;
    if (!call_loader(loader, name, first..., capacity, found.data(), &count)) return {};
    found.resize(std::min(count, capacity));
    return found;
}

}  // namespace

std::vector<std::string> opencl_devices() {
    void* loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (loader == nullptr) return {};
    std::vector<std::string> devices;
    for (void* platform : handles(loader, "clGetPlatformIDs")) {
        for (void* device : handles(loader, "clGetDeviceIDs", platform, cl_device_type_all)) {
            std::array<char, 1024> name{};
            std::uint64_t type = 0;
            std::size_t size = 0;
            call_loader(loader, "clGetDeviceInfo", device, cl_device_name, name.size() - 1,
                        static_cast<void*>(name.data()), &size);
            call_loader(loader, "clGetDeviceInfo", device, cl_device_type, sizeof(type),
                        static_cast<void*>(&type), &size);
            devices.emplace_back(name.data());
            if ((type & cl_device_type_gpu) != 0) devices.back() += " (GPU)";
            if ((type & cl_device_type_cpu) != 0) devices.back() += " (CPU)";
        }
    }
    return devices;
}

}  // namespace course
