#include <course/opencl.hpp>

#include "cl-reduction.hpp"

using namespace course;

namespace {

opencl::Trace require_sum(const cl::Program& program, int count, int group_size) {
    const auto values = random_values<cl_uint>(count, 1, std::numeric_limits<cl_uint>::max());
    const cl::Buffer buffer = opencl::to_device(values, CL_MEM_READ_ONLY);
    cl_uint total = 0;
    opencl::Trace trace = opencl::run(
        [&] { total = sum(opencl::session().queue, program, buffer, count, group_size); });
    require_equal("the sum", total, std::accumulate(values.begin(), values.end(), cl_uint{0}),
                  {.advice = "Each launch leaves one number per work-group, the last, partly "
                             "filled one included. Go on until one is left."});
    require(trace.bytes_read() == sizeof(cl_uint),
            "You copied {} bytes to the host. Finish the sum on the device, and copy 4.",
            trace.bytes_read());
    require(trace.accesses.flow.bytes_seen_by_host <= sizeof(cl_uint),
            "Your host code can read {} bytes of the values and their sums. Finish the sum on the "
            "device, and copy 4.",
            trace.accesses.flow.bytes_seen_by_host);
    for (const opencl::Spread& launch : trace.accesses.launches) {
        // In a group of 256, a tree takes about 110 bytes, and a loop over half of it over 512.
        opencl::require_at_most(
            "bytes accessed by the busiest work-item of a launch",
            static_cast<double>(launch.busiest_item.all), 512,
            "If a few work-items add up all the values of their group, the others "
            "stand idle. Let half as many work-items add in each round.");
    }
    for (const opencl::Command& launch : trace.launches()) {
        require(launch.chose_local && launch.group_size() == static_cast<std::size_t>(group_size),
                "Every launch must have work-groups of group_size work-items.");
    }
    return trace;
}

}  // namespace

TEST_CASE("the sum is right for any count and group size") {
    const cl::Program program = opencl::build(source_path("cl-reduction.cl"));
    using Case = std::array<int, 2>;
    for (const auto& [count, group_size] : opencl::driver_sizes<Case>(
             {{1, 8}, {64, 64}, {257, 256}, {601, 8}},
             {{515, 16}, {33, 32}, {16'385, 128}, {300'007, 8}}, {{10'000'019, 256}})) {
        CAPTURE(count, group_size);
        require_sum(program, count, group_size);
    }
}

TEST_CASE("work-groups add in a tree, in local memory") {
    const cl::Program program = opencl::build(source_path("cl-reduction.cl"));
    const int count = 2048;
    const int group_size = 64;
    CAPTURE(count, group_size);
    const opencl::Trace trace = require_sum(program, count, group_size);
    require(!trace.launches().empty() && trace.launches().front().work_items() >= count / 8,
            "The first launch needs at least one work-item for every 8 values.");

    double work_items = 0;
    for (const opencl::Command& launch : trace.launches()) {
        work_items += static_cast<double>(launch.work_items());
    }
    const double writes = trace.total(&opencl::Counts::global_store_bytes) / sizeof(cl_uint) +
                          trace.total(&opencl::Counts::global_atomics);
    opencl::require_at_most("global stores and atomics per work-group",
                            writes / (work_items / group_size), 1,
                            "Add in `scratch`, and let one work-item write the group's sum.");
    opencl::require_at_least("barriers per work-item",
                             trace.total(&opencl::Counts::barriers) / work_items, 2,
                             "If one work-item adds up all of `scratch`, the others stand idle. "
                             "Add in rounds, with a barrier between them.");
    // There are at least four groups.
    opencl::require_at_most("percentage of the values read by the busiest work-group",
                            trace.accesses.group_percent(&opencl::Traffic::global_loads), 45,
                            "Each work-group adds up its own slice of `values`.");
    for (const opencl::Spread& launch : trace.accesses.launches) {
        opencl::require_at_most("atomic operations on one address of a group's local memory",
                                static_cast<double>(launch.busiest_local_atomic), group_size / 2.0,
                                "Atomic operations on one address run one after the other. Add in "
                                "rounds, with half as many work-items in each round.");
    }
}
