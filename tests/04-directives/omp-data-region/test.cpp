#include <course/directives.hpp>

#include "omp-data-region.hpp"

using namespace course;
using namespace course::directives;

namespace {

struct Shape {
    int n;
    int steps;
};

struct Problem {
    explicit Problem(Shape shape)
        : n(shape.n),
          steps(shape.steps),
          probe(random_value<int>(1, n - 2)),
          rod(random_values<float>(n, 0, 100)),
          flux(poisoned<float>(n - 1)),
          readings(poisoned<float>(steps)) {}

    void call() { diffuse(rod.data(), flux.data(), n, rate, steps, probe, readings.data()); }

    Report solve() {
        std::vector<double> expected(rod.begin(), rod.end());
        std::vector<double> expected_readings;
        for (int step = 0; step < steps; ++step) {
            const std::vector<double> old = expected;
            for (int i = 1; i < n - 1; ++i) {
                expected[i] += rate * (old[i - 1] - 2 * old[i] + old[i + 1]);
            }
            expected_readings.push_back(expected[probe]);
        }
        Report report = run({result("rod", rod), array("flux", flux), result("readings", readings)},
                            [&] { call(); });

        // A step rounds six times on values below 100, and does not amplify earlier errors.
        const Tolerance tolerance{.absolute = 600 * steps * unit_roundoff<float>};
        require_close(
            "rod", rod, expected, tolerance,
            {.advice = "Does the whole rod come back after the last step? And does nothing\n"
                       "overwrite the device's copy with the host's stale one?"});
        require_close("readings", readings, expected_readings, tolerance,
                      {.advice = "Inside a data region the host's copy of `rod` is stale, until a\n"
                                 "`target update` brings it up to date."});
        return report;
    }

    int n;
    int steps;
    int probe;
    float rate = random_value<float>(0.1F, 0.4F);
    std::vector<float> rod;
    std::vector<float> flux;
    std::vector<float> readings;
};

}  // namespace

TEST_CASE("the rod and the readings are right") {
    for (const auto& [n, steps] :
         sizes<Shape>({{traceable_size, 3}, {3, 1}, {34, 7}, {259, 2}, {5, 130}, {large_size, 1}},
                      {{2'000'003, 20}})) {
        CAPTURE(n, steps);
        Problem({n, steps}).solve();
    }
}

TEST_CASE("the probe may be an end cell") {
    for (const int probe : {0, 33}) {
        CAPTURE(probe);
        Problem problem({34, 3});
        problem.probe = probe;
        problem.solve();
    }
}

TEST_CASE("the arrays stay on the device from the first step to the last") {
    const int n = traceable_size;
    const int steps = 12;
    CAPTURE(n, steps);
    const Report report = Problem({n, steps}).solve();
    require_on_device(report, std::size_t{2} * n * steps);
    require_parallel(report);

    const std::size_t whole = n * sizeof(float);
    const std::size_t for_readings = std::size_t{64} * steps;
    const std::size_t goal = 2 * whole + for_readings;
    // An answer that only copies the scratch array once is close, and is told just that.
    if (report.bytes_copied("rod", Direction::to_device) +
                report.bytes_copied("rod", Direction::to_host) <=
            goal &&
        report.bytes_copied("flux", Direction::to_host) <= whole) {
        for (const Direction direction : {Direction::to_device, Direction::to_host}) {
            require_bytes_at_most(report, "flux", direction, 0,
                                  "Only kernels use `flux`. It needs room on the device, no copy.");
        }
    }
    require_traffic_at_most(
        report, goal,
        "A copy in every step makes the traffic grow with the number of steps. The rod needs to\n"
        "travel once each way, and a reading is one element.");
}

TEST_CASE("speed", "[.time]") {
    Problem problem({1 << 22, 20});
    Problem timed = problem;
    time_on_host([&] { timed.call(); });
    problem.solve();
}
