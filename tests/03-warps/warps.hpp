// What the chapter's tests share: figures for each warp, and the check of a sum for each block.
#pragma once

#include <course/cuda.hpp>

namespace course {

inline constexpr int threads_per_block = 256;

// A multiple of the block size, for counting; and an input well beyond an L2 cache, for timing.
inline constexpr int counted_size = 4096;
inline constexpr int timed_size = 1 << 25;

inline std::vector<int> lengths() {
    return sizes({256, 1024, 257, 1, 31, 33, 255, 5003}, {5'000'011});
}

// The counters of a run on `counted_size` elements, for each 32 of them.
inline Metric per_warp(std::string_view what, std::vector<Counter> counters) {
    return {fmt::format("{} per warp", what), std::move(counters), {}, counted_size / 32.0};
}

// Past a fixed grid of 1,024 blocks.
inline int long_size() { return long_length(300'007); }

inline Metric barriers_per_warp() { return per_warp("barriers", {&Counters::barriers}); }

inline Metric atomics_per_warp() {
    return per_warp("atomics", {&Counters::global_atomics, &Counters::shared_atomics});
}

inline Metric shared_requests_per_warp() {
    return per_warp("shared memory requests",
                    {&Counters::shared_load_requests, &Counters::shared_store_requests,
                     &Counters::shared_atomic_requests});
}

// For kernels in which a lane moves one int at a time.
inline Metric lanes_per_shared_request() {
    return {"active lanes per shared memory request",
            {&Counters::shared_load_bytes, &Counters::shared_store_bytes},
            {&Counters::shared_load_requests, &Counters::shared_store_requests},
            sizeof(int)};
}

// Rules out doing without cooperation by reading the input over and over, or in one thread.
inline void require_input_read_once(const Report& report) {
    require_at_most(report, per_warp("global load requests", {&Counters::global_load_requests}), 2,
                    "Let each thread load its own element, and get the rest from other threads.");
    if (!simulated()) return;
    require(total(report, &Counters::global_load_bytes) >= counted_size * sizeof(int),
            "Your kernels did not read all of the input. The work belongs on the device.");
}

// A tree over one block's values makes about 30 requests in a row, and a loop over them makes 256,
// or 64 if it loads four at a time.
inline void require_no_serial_loop(const Report& report) {
    require_chain_at_most(report, 56,
                          "A thread goes through the values one after another. Let each thread "
                          "start with one value, and combine them in a few steps.");
}

// `which` names the warp functions that the exercise is about.
inline void require_warp_functions(const Report& report, std::string_view which) {
    if (!simulated()) return;
    require(total(report, &Counters::warp_collectives) > 0,
            "The result is right, but your warps do not use {}, which this exercise is about.",
            which);
}

// Five shuffles combine 32 lanes. This leaves room for four such trees.
inline void require_shuffle_tree(const Report& report) {
    require_warp_functions(report, "shuffles");
    require_at_most(report, per_warp("shuffles", {&Counters::warp_collectives}), 24,
                    "Do not fetch the lanes' values one by one. Double or halve the distance at "
                    "each step, and five steps are enough.");
}

// Sums of up to 500 of these fit in an int, but not in a float.
inline std::vector<int> large_values(int count) {
    return random_values<int>(count, -4'000'000, 4'000'000);
}

// How a test calls an answer: `run_on_device`, or this.
using Runner = Report (*)(const std::function<void()>&);
inline Report timed(const std::function<void()>& work) {
    time_on_device(work);
    return {};
}

// Integer sums are exact in any order, so there is no tolerance.
inline Report check_block_sums(void (*block_sums)(const int*, int*, int), int n,
                               Runner run = run_on_device) {
    CAPTURE(n);
    const std::vector<int> values = large_values(n);

    const DeviceBuffer<int> device_values("values", values);
    const DeviceBuffer<int> sums("sums", (n + threads_per_block - 1) / threads_per_block);
    Report report = run([&] { block_sums(device_values.data(), sums.data(), n); });

    std::vector<int> expected(sums.size());
    for (int i = 0; i < n; ++i) expected[i / threads_per_block] += values[i];
    require_equal("sums", sums.to_host(), expected);
    return report;
}

inline void time_block_sums(void (*block_sums)(const int*, int*, int)) {
    expect_work(
        {.bytes_loaded = 4.0 * timed_size, .bytes_stored = 4.0 * timed_size / threads_per_block});
    check_block_sums(block_sums, timed_size, timed);
}

}  // namespace course
