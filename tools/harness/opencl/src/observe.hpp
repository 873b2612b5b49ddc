// Switches the recording of accesses on and off. Where nothing is observed, these do nothing.
#pragma once

#include "course/opencl_accesses.hpp"

namespace course::opencl {

void begin_observed_run();
Accesses end_observed_run();

// While one exists, nothing is recorded. It hides the harness's own accesses.
class Unobserved {
public:
    Unobserved();
    ~Unobserved();
    Unobserved(const Unobserved&) = delete;
    Unobserved& operator=(const Unobserved&) = delete;
};

}  // namespace course::opencl
