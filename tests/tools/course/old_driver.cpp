// Stands in for libcuda.so.1: a driver with a GPU, but for CUDA 11.8. If MOCK_TURING is set,
// the driver is for CUDA 13, and the GPU has compute capability 7.5.
#include <cstdio>
#include <cstdlib>

namespace {

bool is_turing() { return std::getenv("MOCK_TURING") != nullptr; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the driver's names
extern "C" {
int cuInit(unsigned /*flags*/) { return 0; }

int cuDeviceGet(int* device, int ordinal) {
    *device = ordinal;
    return 0;
}

int cuDriverGetVersion(int* version) {
    *version = is_turing() ? 13000 : 11080;
    return 0;
}

int cuDeviceGetName(char* name, int length, int /*device*/) {
    std::snprintf(name, static_cast<std::size_t>(length), "an old GPU");
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
    constexpr int major_version = 75;
    const int capability = is_turing() ? 75 : 86;
    *value = attribute == major_version ? capability / 10 : capability % 10;
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
