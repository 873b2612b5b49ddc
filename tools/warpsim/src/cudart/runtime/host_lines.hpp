// The calling thread's stack, and the user's source lines on it.
#pragma once

#include "report/host_stack.hpp"

namespace warpsim {

class DebugInfo;
DebugInfo& process_debug_info();

HostStack host_stack();

// For a signal handler: starts at the instruction that was interrupted.
HostStack host_stack_from(void* instruction);

}  // namespace warpsim
