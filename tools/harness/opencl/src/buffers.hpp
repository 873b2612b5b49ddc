#pragma once

#include "course/opencl.hpp"

namespace course::opencl {

// Oclgrind 21.10 takes a buffer's size from the host's last write to it, and calls the rest
// uninitialized: a false alarm after a fill, a partial write or a reused address. Writing every
// buffer back whole before a launch prevents that.
void mark_buffers_initialized(cl_command_queue queue);

}  // namespace course::opencl
