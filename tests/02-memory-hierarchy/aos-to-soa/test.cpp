#include <course/cuda.hpp>

#include "aos-to-soa.hpp"
#include "memory.hpp"

using namespace course;

namespace {

constexpr int fields = 6;
constexpr int z = 2;
constexpr int vz = 5;
static_assert(sizeof(Particle) == fields * sizeof(float));

// Packs, takes some steps and unpacks. Checks the particles, and returns how a step was done.
Report check_fall(int n, int steps, Runner run = run_on_device) {
    CAPTURE(n, steps);
    // Steps of 1/2 and 1/4 round nothing if they start from whole numbers, so there is no
    // tolerance.
    const auto draw = [&] {
        const float value = random_value<float>(-1000, 1000);
        return steps > 0 ? std::trunc(value) : value;
    };
    std::vector<float> expected = drawn_values<float>(fields * n, draw, true);

    const DeviceBuffer<float> before("particles", expected);
    const DeviceBuffer<float> memory("memory", expected.size());
    run_on_device([&] { pack(reinterpret_cast<Particle*>(before.data()), memory.data(), n); });

    Report report;
    for (int step = 0; step < steps; ++step) {
        const auto gravity = static_cast<float>(random_value<int>(3, 20));
        const float dt = step % 2 == 0 ? 0.5F : 0.25F;
        int calls = 0;
        report = run([&] {
            fall(memory.data(), n, gravity, dt);
            ++calls;
        });
        for (std::size_t i = 0; i < expected.size(); i += fields) {
            for (int call = 0; call < calls; ++call) {
                expected[i + vz] -= gravity * dt;
                expected[i + z] += expected[i + vz] * dt;
            }
        }
    }

    if (steps > 0) {  // Another swarm takes a step, which must leave no trace in this one.
        const DeviceBuffer<float> other("memory", random_input<float>(fields, -1000, 1000));
        run_on_device([&] { fall(other.data(), 1, 8, 0.5F); });
    }

    const DeviceBuffer<float> after("particles", expected.size());
    run_on_device([&] { unpack(memory.data(), reinterpret_cast<Particle*>(after.data()), n); });
    require_equal(
        "particles", after.to_host(), expected,
        {.columns = fields,
         .advice = "A row is a particle, and columns 0 to 5 are x, y, z, vx, vy and vz."});
    return report;
}

}  // namespace

TEST_CASE("unpack returns what pack was given") {
    for (const int n : {256, 1, 257}) check_fall(n, 0);
}

TEST_CASE("the particles fall") {
    for (const int n : sizes({256, 1, 257, 3001}, {1'000'003})) check_fall(n, 3);
}

TEST_CASE("a step moves only the fields that it uses") {
    const int n = 4096;
    const Report report = check_fall(n, 1);
    constexpr std::string_view advice =
        "Other fields lie between one lane's value and the next. Give each field its own array.";
    require_coalesced_loads(report, 2 * n, advice);
    require_coalesced_stores(report, 2 * n, advice);
    require_parallel(report, n / 16);
}

TEST_CASE("a large swarm falls too") { check_fall(long_length(70'001), 1); }

TEST_CASE("one step of 17 million particles", "[.time]") {
    expect_work({.bytes_loaded = 8 << 24, .bytes_stored = 8 << 24});
    check_fall(1 << 24, 1, timed);
}
