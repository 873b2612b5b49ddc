// Checked runs for SYCL tests, in types that any compiler knows. See docs/portability.md.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace course {

// A kernel with fewer work-items than this does not count as parallel. On a CPU, a
// sycl::reduction has only 16 for each core.
constexpr std::size_t many_work_items = 8;

struct SyclKernels {
    int launched = 0;
    int parallel = 0;
};

// Calls `work`, which must wait for its queue, on a problem of `elements` elements. If that is
// large, fails unless a kernel ran (the floor on_device) with many work-items (many_threads).
// Kernels are seen only on an OpenCL device, such as the CPU. On another, a note says so, and
// nothing is returned.
std::optional<SyclKernels> run_sycl(std::size_t elements, const std::function<void()>& work);

}  // namespace course
