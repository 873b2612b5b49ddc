// What kokkos_watched.hpp, in the answer, says to the test. Outside kokkos::run these do nothing.
// They are part of each answer, so they are outside `course`, which `course grade` keeps for tests.
#pragma once

namespace kokkos_marks {

// A loop begins. The stack from `frame` downwards belongs to Kokkos or to one iteration.
void begin_loop(const void* frame);
void begin_iteration();
void end_iteration();

bool is_on_device(const void* data);

}  // namespace kokkos_marks
