// Checked runs and goals for OpenMP and OpenACC tests. One test object serves the grading device
// and a real GPU. A GPU reports nothing, so there the goals do nothing.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "course/floors.hpp"
#include "course/test.hpp"
#include "offload/device.hpp"

namespace course::directives {

using offload::Direction;
using offload::Report;

// A host array that messages call by `name`: use the name of the function's parameter.
struct Array {
    std::string name;
    const void* data = nullptr;
    std::size_t bytes = 0;
    bool holds_result = false;
};

// An input, or scratch space.
template <typename T>
Array array(const std::string& name, const std::vector<T>& values) {
    return {name, values.data(), values.size() * sizeof(T), false};
}

// An array that the caller reads afterwards.
template <typename T>
Array result(const std::string& name, const std::vector<T>& values) {
    return {name, values.data(), values.size() * sizeof(T), true};
}

// Enough 4-byte values for libgomp to copy an array on its own. Goals on bytes need this many, and
// faults name such arrays best, so try this size first.
inline constexpr int traceable_size = 10007;
static_assert(traceable_size * sizeof(float) > offload::largest_packed_array);

// Past a fixed grid of 256 blocks of 256 threads, and large enough for every floor to be judged.
inline constexpr int large_size = 70001;

// Calls `work`. Fails on any fault, if a result was not copied back, or if data is left mapped.
// A run that is large enough must also reach the floors: see docs/directives.md.
Report run(const std::vector<Array>& arrays, const std::function<void()>& work);

// For a `work` that reads an array part of the way through: copies into it must have finished.
void caller_reads(const Array& array);

// Where libgomp cannot load the grading device, the first goal ends the test as a skip that says
// what was left unchecked. So put the test case with the goals last.

// Kernels made at least `accesses` loads and stores, and the host left the arrays to them.
void require_on_device(const Report& report, std::size_t accesses);

// Kernels are shared out at both levels: teams and threads, or gangs and vector lanes. At least
// `teams` teams or gangs have work, with several threads each, and none does nearly all of it.
void require_parallel(const Report& report, std::size_t teams = 2, std::string_view advice = {});

// No OpenACC kernel shares out more than `loops` of its loops.
void require_parallel_loops_at_most(std::size_t loops, std::string_view advice);

// At most `goal` bytes of the array were copied in that direction.
void require_bytes_at_most(const Report& report, std::string_view array, Direction direction,
                           std::size_t goal, std::string_view advice);

// At most `goal` bytes were copied in all, whatever they were, leaving out kernels' arguments.
void require_traffic_at_most(const Report& report, std::size_t goal, std::string_view advice);

// OpenMP kernels made at most `goal` atomic updates for each thread that they started.
void require_atomics_per_thread_at_most(const Report& report, std::size_t goal,
                                        std::string_view advice);

// In each direction, at least this share of the arrays' bytes is free to move while a kernel runs.
void require_overlap_at_least(const Report& report, double share, std::string_view advice);

}  // namespace course::directives
