#include <course/cuda.hpp>

#include "constant-filter.hpp"
#include "memory.hpp"

using namespace course;

namespace {

Report check_filter(int n, Runner run = run_on_device) {
    CAPTURE(n);
    const std::vector<float> in = random_input<float>(n + taps - 1, -1, 1);
    const std::vector<float> weights = random_input<float>(taps, -1, 1);

    const DeviceBuffer<float> device_in("in", in);
    // The weights are at the same address in every call.
    static const DeviceBuffer<float> device_weights("weights", weights);
    require_success(cudaMemcpy(device_weights.data(), weights.data(), device_weights.bytes(),
                               cudaMemcpyHostToDevice),
                    "cudaMemcpy");
    require_success(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    const DeviceBuffer<float> out("out", n);
    Report report = run([&] { filter(device_in.data(), device_weights.data(), out.data(), n); });

    std::vector<double> expected(n);
    for (int i = 0; i < n; ++i) {
        double sum = 0;
        for (int k = 0; k < taps; ++k) sum += double{weights[k]} * in[i + k];
        expected[i] = sum;
    }
    // In any order of summation, a term is rounded at most `taps` times, and one more rounding's
    // worth covers the errors of the errors. The terms' magnitudes add up to at most `taps`.
    const Tolerance tolerance{.absolute = (taps + 1) * unit_roundoff<float> * taps};
    require_close("out", out.to_host(), expected, tolerance,
                  {.advice = "Do all the weights reach the kernel, on every call? Constant memory "
                             "starts as zeros."});
    return report;
}

}  // namespace

TEST_CASE("each output is the weighted sum of its inputs") {
    for (const int n : sizes({256, 1, 31, 257, 3001}, {2'000'003})) check_filter(n);
}

TEST_CASE("the weights come from constant memory") {
    if (!simulated()) return;
    const int n = 2048;
    const Report report = check_filter(n);
    const Metric loads{"floats loaded from global memory per output",
                       {&Counters::global_load_bytes},
                       {},
                       double{n} * sizeof(float)};
    require_at_most(report, loads, taps + 1,
                    "Only the inputs need come from global memory. Read the weights from a "
                    "__constant__ array.");
    require(total(report, &Counters::constant_load_requests) >= taps,
            "The result is right, but the weights were not read from a __constant__ array.");
    const Metric addresses{"addresses per constant memory request",
                           {&Counters::constant_load_addresses},
                           {&Counters::constant_load_requests}};
    require_at_most(report, addresses, 1,
                    "Different addresses are served in turn. Let all lanes read the same weight.");
    require_parallel(report, n / 64);
}

TEST_CASE("the sums use the weights that are in constant memory") {
    require_result_comes_through(
        warpsim::Space::constant, [] { check_filter(257); },
        "Multiply by the weights in your __constant__ array, and not by another copy of them.");
}

TEST_CASE("a long signal is filtered too") { check_filter(long_length(70'001)); }

TEST_CASE("34 million outputs", "[.time]") {
    expect_work(
        {.bytes_loaded = 4 << 25, .bytes_stored = 4 << 25, .operations = 2.0 * taps * (1 << 25)});
    check_filter(1 << 25, timed);
}
