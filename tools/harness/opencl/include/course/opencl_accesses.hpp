// Who accessed memory in a checked run. Everything here is zero or empty, except on Oclgrind with
// the course's plugin. See docs/opencl.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace course::opencl {

// In bytes.
struct Traffic {
    std::uint64_t global_loads = 0;
    std::uint64_t global_stores = 0;
    std::uint64_t all = 0;  // Loads, stores and atomics, in global and in local memory.
};

// How the memory accesses of one launch were shared out.
struct Spread {
    Traffic total;
    Traffic busiest_item;   // For each member, the most that any one work-item has.
    Traffic busiest_group;  // The same for work-groups.
    std::array<std::size_t, 3> busiest_item_id{};  // By Traffic::all, as is the next.
    std::array<std::size_t, 3> busiest_group_id{};
    // The median distance in bytes between the first global stores of two work-items that are
    // neighbours in dimension 0.
    std::size_t store_stride = 0;
    // The most atomic operations that one work-group makes on one address of its local memory.
    std::size_t busiest_local_atomic = 0;
};

// Where the data went. An input is data that the test itself put in a buffer. The counts take each
// byte or element once, however often it is accessed.
struct Flow {
    // Of inputs and of kernels' results: through reads, maps or CL_MEM_USE_HOST_PTR.
    std::size_t bytes_seen_by_host = 0;

    std::size_t input_bytes_read_by_kernels = 0;
    std::size_t input_bytes_read_by_host = 0;
    std::size_t bytes_uploaded_after_that = 0;  // Not counting a buffer that is only cleared.
    bool host_read_a_result = false;            // From a buffer in which a kernel has written.
    bool host_read_a_read_only_buffer = false;

    std::size_t bytes_written_by_kernels = 0;
    std::size_t elements_written_by_kernels = 0;
    std::size_t elements_of_largest_array = 0;  // The most that kernels accessed in one buffer.

    std::string uploaded;         // The data that the answer's host code sent to the device.
    std::string read_by_kernels;  // The inputs and uploads that kernels read.
    std::string downloaded;       // The kernels' results that the host read.
};

struct Accesses {
    std::vector<Spread> launches;
    Flow flow;

    // Each of these adds up the figures of all launches.
    [[nodiscard]] double total(std::uint64_t Traffic::*counter = &Traffic::all) const;
    [[nodiscard]] double busiest_item(std::uint64_t Traffic::*counter = &Traffic::all) const;
    [[nodiscard]] double busiest_group(std::uint64_t Traffic::*counter = &Traffic::all) const;

    // The same as a percentage of the total.
    [[nodiscard]] double item_percent(std::uint64_t Traffic::*counter = &Traffic::all) const;
    [[nodiscard]] double group_percent(std::uint64_t Traffic::*counter = &Traffic::all) const;
};

// True if this run records Accesses.
bool observed();

}  // namespace course::opencl
