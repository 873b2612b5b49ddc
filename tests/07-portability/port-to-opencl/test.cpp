#include <course/opencl.hpp>

#include "port-to-opencl.hpp"

using namespace course;

namespace {

// Half of the bytes are equal, so that one count is far larger than the others.
std::vector<cl_uchar> random_text(int length) {
    std::vector<cl_uchar> bytes = random_values<cl_uchar>(length, 0, 255);
    const auto common = random_value<cl_uchar>(0, 255);
    for (int i = 1; i < length; i += 2) bytes[i] = common;
    return bytes;
}

void require_shared_work(const opencl::Trace& trace, int length, int work_items) {
    const opencl::Accesses& accesses = trace.accesses;
    // This allows a map of `bins`, to clear it, and a small result from each group.
    require(accesses.flow.bytes_seen_by_host < static_cast<std::size_t>(length),
            "Your host code read or mapped {} bytes of device memory. Leave the text on the "
            "device, and let the kernel count it.",
            accesses.flow.bytes_seen_by_host);
    opencl::require_at_most("global bytes read per byte of text",
                            accesses.total(&opencl::Traffic::global_loads) / length, 2.5,
                            "As in the original, only one work-item needs to read each byte.");
    // One work-item may also take the bytes that are left after an equal division.
    opencl::require_at_most("global bytes read by the busiest work-item",
                            accesses.busiest_item(&opencl::Traffic::global_loads),
                            std::round(16.0 * length / work_items),
                            "As in the original, each work-item counts an equal part of the text.");
    opencl::require_at_most(
        "percentage of the global reads made by the busiest work-group",
        accesses.group_percent(&opencl::Traffic::global_loads), 75,
        "As in the original, each work-group counts an equal part of the text.");
}

}  // namespace

TEST_CASE("the port counts as the CUDA program does") {
    const cl::Program program = opencl::build(source_path("port-to-opencl.cl"));
    using Case = std::array<int, 3>;
    std::vector<Case> shapes =
        opencl::driver_sizes<Case>({{4001, 3, 64}, {1, 2, 256}, {257, 1, 96}},
                                   {{300'007, 1, 7}, {70'001, 300, 32}}, {{20'000'003, 528, 256}});
    // Some GPUs allow only 256 work-items in a group.
    if (!on_gpu()) shapes.push_back({700, 1, 512});
    for (const Case& shape : shapes) {
        const int length = shape[0];
        const int blocks = shape[1];
        const int threads = shape[2];
        CAPTURE(length, blocks, threads);
        const std::vector<cl_uchar> bytes = random_text(length);
        const cl::Buffer text = opencl::to_device(bytes, CL_MEM_READ_ONLY);
        const cl::Buffer bins = opencl::to_device(random_values<cl_uint>(bin_count, 1000, 9000));
        const opencl::Trace trace = opencl::run([&] {
            histogram(opencl::session().queue, program, text, length, bins, blocks, threads);
        });

        require(!trace.launches().empty(), "No kernel was launched.");
        const opencl::Command launch = trace.launches().back();
        require(launch.chose_local && launch.group_size() == static_cast<std::size_t>(threads) &&
                    launch.work_items() == launch.group_size() * blocks,
                "<<<{}, {}>>> is {} work-items in groups of {}. You launched {} in groups of {}.",
                blocks, threads, blocks * threads, threads, launch.work_items(),
                launch.chose_local ? std::to_string(launch.group_size()) : "the driver's choice");

        std::vector<cl_uint> expected(bin_count);
        for (const cl_uchar byte : bytes) ++expected[byte];
        require_equal("bins", opencl::to_host<cl_uint>(bins), expected,
                      {.advice = "Are the bins cleared first? Is the loop's stride the number of "
                                 "work-items in the whole range?"});
        opencl::require_at_most("global atomics per work-group",
                                trace.total(&opencl::Counts::global_atomics) / blocks, bin_count,
                                "The original counts in shared memory first. Keep that.");
        opencl::require_at_least("global bytes read per byte of text",
                                 trace.total(&opencl::Counts::global_load_bytes) / length, 1,
                                 "The kernel must do the counting.");
        if (length > 1000) require_shared_work(trace, length, blocks * threads);
    }
}
