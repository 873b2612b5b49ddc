// The parts of the report that say where the work was done, through the public headers alone.
#include <cuda_runtime.h>
#include <unistd.h>

#include <array>
#include <warpsim/warpsim.hpp>

#include "../catch.hpp"
#include "kernels.hpp"

using namespace warpsim;

namespace {

struct Buffers {
    Buffers() {
        cudaMalloc(&in, 512);
        cudaMemset(in, 0, 512);
        cudaMallocManaged(&managed, 4 * page);
        cudaMallocHost(&pinned, 512);
        name_buffer(in, "in");
        name_buffer(managed, "managed");
        take_report();
    }

    ~Buffers() {
        count_migrations(false);
        cudaFree(in);
        cudaFree(managed);
        cudaFreeHost(pinned);
    }

    const std::size_t page = getpagesize();
    float* in = nullptr;
    float* managed = nullptr;
    float* pinned = nullptr;
};

}  // namespace

TEST_CASE_METHOD(Buffers, "a launch says how its accesses were spread") {
    launch_reverse(in, managed);
    const Launch launch = take_report().launches.at(0);
    // Each of 128 threads loads and stores, and the first 100 do so again after the barrier.
    CHECK(launch.accesses == 2 * 128 + 2 * 100);
    CHECK(launch.max_accesses_per_block == 4 * 64);
    CHECK(launch.longest_chain == 4);
}

TEST_CASE_METHOD(Buffers, "threads that take turns between barriers make one long chain") {
    launch_take_turns(managed);
    const Launch launch = take_report().launches.at(0);
    CHECK(launch.accesses == 128);
    CHECK(launch.longest_chain == 64);
}

TEST_CASE_METHOD(Buffers, "an operation lists the buffers that it used") {
    std::array<float, 2> pageable{};
    launch_reverse(in, pinned + 4);
    cudaMemcpy(pageable.data(), in + 3, sizeof pageable, cudaMemcpyDeviceToHost);
    const Report report = take_report();

    const std::vector<BufferUse>& kernel = report.operations.at(0).buffers;
    REQUIRE(kernel.size() == 2);
    CHECK((kernel[0].name == "in" && !kernel[0].writes && !kernel[0].is_host_memory));
    CHECK(kernel[0].bytes == 512);
    CHECK((kernel[1].name.empty() && kernel[1].writes && kernel[1].is_host_memory));
    CHECK(kernel[1].offset == 16);
    CHECK(kernel[1].bytes == 400);

    const std::vector<BufferUse>& copy = report.operations.at(1).buffers;
    REQUIRE(copy.size() == 1);
    CHECK((copy[0].name == "in" && copy[0].offset == 12 && copy[0].bytes == 8));
}

TEST_CASE_METHOD(Buffers, "a managed page moves to the host once for each time it is written") {
    const std::size_t floats_per_page = page / sizeof(float);
    const auto fill_three_pages_and_touch_two = [&] {
        cudaMemset(managed, 0, 3 * page);
        cudaDeviceSynchronize();
        for (const std::size_t at :
             {0 * floats_per_page, 2 * floats_per_page, 3 * floats_per_page}) {
            managed[at + 1] = managed[at] + 1;
        }
    };
    fill_three_pages_and_touch_two();
    CHECK(take_report().bytes_migrated_to_host == 0);

    count_migrations(true);
    fill_three_pages_and_touch_two();
    fill_three_pages_and_touch_two();
    const Report report = take_report();
    CHECK(report.faults.empty());
    CHECK(report.bytes_migrated_to_host == 4 * page);
    CHECK(managed[1] == 1);
}
