#include <course/directives.hpp>

#include "acc-data.hpp"

using namespace course;
using namespace course::directives;

namespace {

// start, some steps, fetch_positions, more steps, send_velocities, more steps, finish.
struct Problem {
    Problem(int size, int steps_per_stage)
        : n(size),
          steps(steps_per_stage),
          stiffness(random_values<float>(n, 0.5, 1)),
          position(random_values<float>(n, -1, 1)),
          velocity(random_values<float>(n, -1, 1)),
          new_velocity(random_values<float>(n, -1, 1)) {}

    void call() {
        const auto stage = [&] {
            for (int step = 0; step < steps; ++step) {
                advance(stiffness.data(), position.data(), velocity.data(), n, dt);
            }
        };
        start(stiffness.data(), position.data(), velocity.data(), n);
        stage();
        fetch_positions(position.data(), n);
        caller_reads(result("position", position));
        fetched = position;
        stage();
        std::ranges::copy(new_velocity, velocity.begin());
        send_velocities(velocity.data(), n);
        stage();
        finish(stiffness.data(), position.data(), velocity.data(), n);
    }

    Report solve() {
        std::vector<double> x(position.begin(), position.end());
        std::vector<double> v(velocity.begin(), velocity.end());
        const auto stage = [&] {
            for (int step = 0; step < steps; ++step) {
                for (int i = 0; i < n; ++i) {
                    v[i] -= double{dt} * stiffness[i] * x[i];
                    x[i] += dt * v[i];
                }
            }
        };
        Report report = run({array("stiffness", stiffness), result("position", position),
                             result("velocity", velocity)},
                            [&] { call(); });

        // No value exceeds 4. A step rounds four times, and the spring, which swings an error
        // between position and velocity, at most doubles it.
        const Tolerance tolerance{.absolute = 32.0 * 3 * steps * unit_roundoff<float>};
        stage();
        require_close("position", fetched, x, tolerance,
                      {.advice = "This is after fetch_positions(). The host's copy is stale until "
                                 "an `update` refreshes it."});
        stage();
        v.assign(new_velocity.begin(), new_velocity.end());
        stage();
        const Explain at_the_end{
            .advice =
                "This is after finish(). Did send_velocities() reach the device, and does "
                "finish()\n"
                "copy this array back? Data clauses copy nothing while an array stays present."};
        require_close("position", position, x, tolerance, at_the_end);
        require_close("velocity", velocity, v, tolerance, at_the_end);
        return report;
    }

    int n;
    int steps;
    float dt = random_value<float>(0.03F, 0.0625F);
    std::vector<float> stiffness;
    std::vector<float> position;
    std::vector<float> velocity;
    std::vector<float> new_velocity;
    std::vector<float> fetched;
};

}  // namespace

TEST_CASE("the host sees the right state whenever it asks") {
    for (const int n : sizes({traceable_size, 1, 33, 257, large_size}, {2'000'003})) {
        CAPTURE(n);
        Problem(n, n == large_size ? 1 : 2).solve();
    }
}

TEST_CASE("the calls may come with no step between them") {
    INFO("start, fetch_positions, send_velocities, finish");
    Problem(traceable_size, 0).solve();
}

TEST_CASE("an array is copied only when the caller needs it to be") {
    const int n = traceable_size;
    const int steps = 12;
    CAPTURE(n, steps);
    const Report report = Problem(n, steps / 3).solve();
    require_on_device(report, std::size_t{4} * n * steps);

    const std::size_t whole = n * sizeof(float);
    const auto at_most = [&](const char* name, Direction direction, std::size_t times,
                             const char* advice) {
        require_bytes_at_most(report, name, direction, times * whole, advice);
    };
    at_most("stiffness", Direction::to_device, 1, "It should go once, in start(), and stay.");
    at_most("position", Direction::to_device, 1, "It should go once, in start(), and stay.");
    at_most("velocity", Direction::to_device, 2, "Only start() and send_velocities() send it.");
    at_most("stiffness", Direction::to_host, 0, "It never changes, so it need not come back.");
    at_most("position", Direction::to_host, 2, "Only fetch_positions() and finish() need it.");
    at_most("velocity", Direction::to_host, 1, "Only finish() needs it.");
    require_traffic_at_most(report, 7 * whole, "Nothing but the three arrays needs to travel.");
    require_parallel(report);
}

TEST_CASE("speed", "[.time]") {
    Problem problem(1 << 22, 10);
    Problem timed = problem;
    time_on_host([&] { timed.call(); });
    problem.solve();
}
