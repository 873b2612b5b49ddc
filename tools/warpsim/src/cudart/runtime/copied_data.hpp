// Mistakes that show in the data of a copy or a memset, although its pointers and sizes are valid.
#pragma once

#include "runtime/runtime.hpp"

namespace warpsim {

// These two are for a finished copy of `bytes` to the host.
void warn_if_unwritten(Runtime& state, const Region& source, u64 offset, u64 bytes);
void check_size_of_pointer(Runtime& state, const Region& source, u64 bytes);

void warn_if_not_a_byte(Runtime& state, const char* call, int value);

}  // namespace warpsim
