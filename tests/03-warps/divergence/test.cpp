#include <course/cuda.hpp>

#include "divergence.hpp"

using namespace course;

namespace {

// These orbits are chaotic, yet stay between -2 and 2.
std::vector<float> random_offsets(int n) { return random_values<float>(n, -1.9F, -1.5F); }

// A fused multiply-add rounds once, the same way on every device, so there is no tolerance.
float orbit_end(float c, int steps) {
    float x = 0;
    for (int step = 0; step < steps; ++step) x = std::fma(x, x, c);
    return x;
}

Report check_orbits(int n, int long_steps, int short_steps) {
    CAPTURE(n);
    const std::vector<float> c = random_offsets(n);
    std::vector<float> expected(n);
    for (int i = 0; i < n; ++i)
        expected[i] = orbit_end(c[i], i % 4 == 0 ? long_steps : short_steps);

    const DeviceBuffer<float> device_c("c", c);
    const DeviceBuffer<float> ends("ends", n);
    Report report = run_on_device(
        [&] { orbit_ends(device_c.data(), ends.data(), n, long_steps, short_steps); });
    require_equal("ends", ends.to_host(), expected);
    // Two threads of a block that store the same value are not reported as a race.
    const std::uint64_t stores = total(report, &Counters::global_store_bytes) / sizeof(float);
    require(stores <= ends.size(),
            "Your threads stored {} results for {} elements, so some elements have two threads.\n"
            "Which elements do the spare threads of the last block take?",
            stores, n);
    return report;
}

}  // namespace

TEST_CASE("every orbit ends where it should") {
    for (const int n : sizes({256, 1024, 257, 1, 6, 255, 3001}, {1'000'003})) {
        check_orbits(n, random_value<int>(20, 30), random_value<int>(2, 9));
    }
    INFO("short_steps = 0");
    check_orbits(33, 1, 0);
}

TEST_CASE("the lanes of a warp finish together") {
    const int n = 4096;
    const int long_steps = 600;
    const int short_steps = 20;
    const Report report = check_orbits(n, long_steps, short_steps);
    require_at_least(report, active_lanes, 28,
                     "Lanes with short orbits wait for those with long ones. Give each warp "
                     "orbits of one length.");

    require_lanes_in_arithmetic(report, 24,
                                "The warps are full elsewhere, but not while they follow the "
                                "orbits. Give each warp orbits of one length.");
    const double needed = 2.0 * (n / 4.0) * (long_steps + 3 * short_steps);
    require_at_most(
        report, {"operations for each one needed", {&Counters::float_operations}, {}, needed}, 1.1,
        "A lane that computes what it will throw away is no better than an idle one.");
}

TEST_CASE("very many orbits are followed too") { check_orbits(long_length(300'007), 3, 2); }

TEST_CASE("4 million orbits", "[.time]") {
    const int n = 1 << 22;
    const int long_steps = 8000;
    const int short_steps = 200;
    expect_work({.bytes_loaded = 4 * n,
                 .bytes_stored = 4 * n,
                 .operations = 2.0 * (n / 4.0) * (long_steps + 3 * short_steps)});
    const std::vector<float> c = random_offsets(n);
    const DeviceBuffer<float> device_c("c", c);
    const DeviceBuffer<float> ends("ends", n);
    time_on_device([&] { orbit_ends(device_c.data(), ends.data(), n, long_steps, short_steps); });

    // The host would take a minute over them all. An odd stride meets both kinds of orbit.
    const std::vector<float> got = ends.to_host();
    for (int i = 0; i < n; i += 257) {
        CAPTURE(i);
        require_equal("ends[i]", got[i], orbit_end(c[i], i % 4 == 0 ? long_steps : short_steps));
    }
}
