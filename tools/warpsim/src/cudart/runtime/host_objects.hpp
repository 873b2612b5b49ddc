// Where the host's own arrays end, as far as that can be found out.
#pragma once

#include <optional>

#include "base/lanes.hpp"

namespace warpsim {

// True if the bytes start in one frame of this thread's stack and run on into its caller's.
bool crosses_stack_frame(u64 begin, u64 end);

// The bytes from `address` to the end of its object, if those are certainly fewer than `needed`. It
// knows static variables, and pointers to the start of a block from glibc's malloc.
std::optional<u64> host_bytes_if_under(u64 address, u64 needed);

}  // namespace warpsim
