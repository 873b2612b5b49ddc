// Chooses the device for this run.
#include <cstdlib>

#include "course/opencl.hpp"
#include "system/opencl_devices.hpp"

namespace course::opencl {
namespace {

OpenClDevice choose() {
    const std::vector<OpenClDevice> devices = opencl_devices(on_gpu());
    // Started by `oclgrind`, a program sees that device and no other.
    if (devices.size() == 1 && devices.front().is_simulator()) return devices.front();
    if (!choose_opencl_device({.prefers_gpu = false})) {
        skip(
            "needs an OpenCL platform, and the loader finds none: install pocl-opencl-icd, "
            "or run tools/setup/install opencl");
    }

    const char* const variable = std::getenv("COURSE_OPENCL_DEVICE");
    const std::string wanted = variable != nullptr ? variable : "";
    if (on_gpu()) {
        for (const std::string& name : {wanted, std::string()}) {
            if (const auto gpu = choose_opencl_device({.kind = "gpu", .name = name})) return *gpu;
        }
        skip("needs the OpenCL driver of the GPU's maker");
    }
    if (const auto found = choose_opencl_device({.name = wanted, .prefers_gpu = false})) {
        return *found;
    }
    std::string names;
    for (const OpenClDevice& device : devices) {
        if (!device.is_simulator()) names += "\n  " + device.full_name();
    }
    fail(fmt::format("COURSE_OPENCL_DEVICE is '{}', which is part of none of these names:{}",
                     wanted, names));
}

Session open_session() {
    const OpenClDevice chosen = choose();
    if (!chosen.is_simulator()) name_device(chosen.full_name());
    observed();  // Connects to Oclgrind's plugin before the first buffer exists.
    const cl::Device device(static_cast<cl_device_id>(chosen.id));
    const cl::Context context(device);
    return {device, context, cl::CommandQueue(context, device), chosen.is_simulator()};
}

}  // namespace

const Session& session() {
    // Never destroyed: at exit, a driver may be gone before its objects are released.
    static const Session* const opened = new Session(open_session());
    return *opened;
}

}  // namespace course::opencl
