// The OpenCL devices of this machine.
#pragma once

#include <string>
#include <vector>

namespace course {

// Each as "name (GPU)" or "name (CPU)". None if there is no OpenCL loader or driver.
std::vector<std::string> opencl_devices();

}  // namespace course
