// What a signal handler needs to know and do that depends on the host's processor.
#pragma once

#include <ucontext.h>

namespace warpsim {

void* instruction_of(const ucontext_t& context);

// Of the access that raised SIGSEGV.
bool is_write(const ucontext_t& context);

// When the handler returns, the thread runs one instruction and then raises SIGTRAP. A few
// instructions cannot run alone. For those, the thread continues with no signal.
void begin_single_step(ucontext_t& context);

// For SIGTRAP. False if this thread was not in a single step.
bool end_single_step(ucontext_t& context);

// For an instruction that raised SIGSEGV in its single step. Does nothing for any other.
void cancel_single_step(ucontext_t& context);

}  // namespace warpsim
