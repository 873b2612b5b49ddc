// Finds the PTX in the container that nvcc embeds in an object file.
#pragma once

#include <string_view>

namespace warpsim::ptx {

// `wrapper` is what nvcc passes to __cudaRegisterFatBinary. Empty if there is no readable PTX.
std::string_view find_in_fatbin(const void* wrapper);

}  // namespace warpsim::ptx
