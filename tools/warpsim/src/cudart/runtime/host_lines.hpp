// The calling thread's stack, and the user's source lines on it.
#pragma once

#include "report/host_stack.hpp"

namespace warpsim {

HostStack host_stack();

// For a signal handler: starts at the instruction that was interrupted.
HostStack host_stack_from(void* instruction);

// True if the bytes start in one frame of this thread's stack and run on into its caller's.
bool crosses_stack_frame(u64 begin, u64 end);

}  // namespace warpsim
