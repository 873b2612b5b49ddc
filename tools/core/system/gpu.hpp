// Whether this machine has an NVIDIA GPU that our toolkit's programs can use.
#pragma once

#include <string>

namespace course {

struct Gpu {
    std::string missing;  // Why there is none to use. Empty if there is one.
    std::string name;
    int capability = 80;   // With no GPU, code is still compiled, for compute capability 8.0.
    std::string unusable;  // The name of a GPU that is there, but too old or with too old a driver.

    [[nodiscard]] std::string architecture() const { return "sm_" + std::to_string(capability); }
};

// Why a toolkit and a driver of these major CUDA versions cannot use a GPU. Empty if they can.
std::string why_unusable(int toolkit, int driver, int capability);

// Asks the driver about device 0, once.
const Gpu& nvidia_gpu();

// For the owner of an unusable GPU: a line on why it was left out. Else empty.
std::string fallback_note();

}  // namespace course
