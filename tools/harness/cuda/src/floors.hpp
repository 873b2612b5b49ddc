// The floors of <course/floors.hpp>, for CUDA.
#pragma once

#include <map>
#include <string>

#include "course/goals.hpp"

namespace course::detail {

struct TestBuffer {
    std::string name;
    std::uint64_t bytes = 0;
    bool is_input = false;  // It was made from values, not poisoned.
};

// The DeviceBuffers that exist, by address.
std::map<const void*, TestBuffer>& test_buffers();

// By a copy, or by a kernel's stores to pinned memory.
std::uint64_t sent_to_host_by(const warpsim::Operation& operation);

}  // namespace course::detail
