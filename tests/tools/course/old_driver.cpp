// Stands in for libcuda.so.1: a driver with a GPU, but for CUDA 11.8.
#include <cstdio>

// NOLINTBEGIN(readability-identifier-naming): the driver's names
extern "C" {
int cuInit(unsigned /*flags*/) { return 0; }

int cuDeviceGet(int* device, int ordinal) {
    *device = ordinal;
    return 0;
}

int cuDriverGetVersion(int* version) {
    *version = 11080;
    return 0;
}

int cuDeviceGetName(char* name, int length, int /*device*/) {
    std::snprintf(name, static_cast<std::size_t>(length), "an old GPU");
    return 0;
}

int cuDeviceGetAttribute(int* value, int /*attribute*/, int /*device*/) {
    *value = 8;
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
