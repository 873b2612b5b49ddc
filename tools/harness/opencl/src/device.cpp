// Chooses the device for this run.
#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "course/opencl.hpp"

namespace course::opencl {
namespace {

struct Candidate {
    cl::Device device;
    std::string name;  // "Platform: device".
    bool is_gpu = false;
    bool is_oclgrind = false;
};

// Containers often have NVIDIA's driver without the file that tells the loader about it.
void register_nvidia_driver() {
    const char* const library = "libnvidia-opencl.so.1";
    if (std::getenv("OCL_ICD_VENDORS") != nullptr ||
        std::filesystem::exists("/etc/OpenCL/vendors/nvidia.icd") ||
        dlopen(library, RTLD_LAZY) == nullptr) {
        return;
    }
    const std::string vendors = output_path("vendors/");
    std::filesystem::create_directories(vendors);
    std::ofstream(vendors + "nvidia.icd") << library << '\n';
    setenv("OCL_ICD_VENDORS", vendors.c_str(), 1);
}

std::vector<Candidate> list_candidates() {
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);

    std::vector<Candidate> candidates;
    for (const cl::Platform& platform : platforms) {
        const std::string platform_name = platform.getInfo<CL_PLATFORM_NAME>();
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            candidates.push_back({device, platform_name + ": " + device.getInfo<CL_DEVICE_NAME>(),
                                  (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
                                  platform_name == "Oclgrind"});
        }
    }
    return candidates;
}

Candidate choose() {
    if (on_gpu()) register_nvidia_driver();
    std::vector<Candidate> candidates = list_candidates();
    // Started by `oclgrind`, a program sees that device and no other.
    if (candidates.size() == 1 && candidates.front().is_oclgrind) return candidates.front();
    std::erase_if(candidates, [](const Candidate& candidate) { return candidate.is_oclgrind; });
    if (candidates.empty()) {
        skip(
            "needs an OpenCL platform, and the loader finds none: install pocl-opencl-icd, "
            "or run tools/setup/install opencl");
    }

    const char* const variable = std::getenv("COURSE_OPENCL_DEVICE");
    const std::string wanted = variable != nullptr ? variable : "";
    const auto is_wanted = [&](const Candidate& candidate) {
        return candidate.name.find(wanted) != std::string::npos;
    };
    if (on_gpu()) {
        std::erase_if(candidates, [](const Candidate& candidate) { return !candidate.is_gpu; });
        if (candidates.empty()) skip("needs the OpenCL driver of the GPU's maker");
        const auto found = std::ranges::find_if(candidates, is_wanted);
        return found != candidates.end() ? *found : candidates.front();
    }

    std::stable_partition(candidates.begin(), candidates.end(), [](const Candidate& candidate) {
        return candidate.name.starts_with("Portable Computing Language");
    });
    const auto found = std::ranges::find_if(candidates, is_wanted);
    if (found != candidates.end()) return *found;
    std::string names;
    for (const Candidate& candidate : candidates) names += "\n  " + candidate.name;
    fail(fmt::format("COURSE_OPENCL_DEVICE is '{}', which is part of none of these names:{}",
                     wanted, names));
}

Session open_session() {
    const Candidate chosen = choose();
    if (!chosen.is_oclgrind) name_device(chosen.name);
    const cl::Context context(chosen.device);
    return {chosen.device, context, cl::CommandQueue(context, chosen.device), chosen.is_oclgrind};
}

}  // namespace

const Session& session() {
    // Never destroyed: at exit, a driver may be gone before its objects are released.
    static const Session* const opened = new Session(open_session());
    return *opened;
}

}  // namespace course::opencl
