#include <course/directives.hpp>

#include "omp-map.hpp"

using namespace course;
using namespace course::directives;

namespace {

struct Window {
    int first;
    int count;
};

struct Problem {
    // The arrays go on past the window, so that [first:end] is a wrong answer and not a crash.
    explicit Problem(Window window)
        : first(window.first),
          count(window.count),
          n(2 * first + count + 5),
          force(random_values<float>(n, -1, 1)),
          velocity(random_values<float>(n, -1, 1)),
          energy(random_values<float>(n, 10, 20)) {}

    Report solve() {
        std::vector<double> new_velocity(velocity.begin(), velocity.end());
        std::vector<double> new_energy(energy.begin(), energy.end());
        const std::vector<float> old_force = force;
        for (int i = first; i < first + count; ++i) {
            new_velocity[i] += double{dt} * force[i];
            new_energy[i] = 0.5 * new_velocity[i] * new_velocity[i];
        }
        Report report =
            run({array("force", force), result("velocity", velocity), result("energy", energy)},
                [&] { kick(force.data(), velocity.data(), energy.data(), first, count, dt); });
        // A velocity is below 2, and is off by at most 3 roundoffs. Squaring doubles that, and
        // rounds once more on a value below 2.
        require_close("velocity", velocity, new_velocity, {.absolute = 3 * unit_roundoff<float>});
        require_close("energy", energy, new_energy, {.absolute = 9 * unit_roundoff<float>});
        require_equal("force", force, old_force);
        return report;
    }

    int first;
    int count;
    int n;
    float dt = random_value<float>(0.25, 0.75);
    std::vector<float> force;
    std::vector<float> velocity;
    std::vector<float> energy;
};

}  // namespace

TEST_CASE("the chosen particles are updated, and the others are left alone") {
    for (const auto& [first, count] :
         sizes<Window>({{3001, traceable_size}, {0, 1}, {7, 1}, {0, 257}, {300, 33}},
                       {{999'983, 5'000'011}})) {
        CAPTURE(first, count);
        Problem({first, count}).solve();
    }
}

TEST_CASE("no byte is copied without need") {
    const int first = 3001;
    const int count = large_size;
    CAPTURE(first, count);
    const Report report = Problem({first, count}).solve();
    require_on_device(report, std::size_t{4} * count);
    require_parallel(report);

    require_bytes_at_most(report, "force", Direction::to_host, 0,
                          "The loop never changes `force`, so the host's copy is still right.");
    require_bytes_at_most(report, "energy", Direction::to_device, 0,
                          "The loop overwrites `energy` without reading it.");
    const std::size_t window = count * sizeof(float);
    const char* const advice =
        "The loop uses only `count` elements, from `first` on. A section is [start:length].";
    require_bytes_at_most(report, "force", Direction::to_device, window, advice);
    require_bytes_at_most(report, "velocity", Direction::to_device, window, advice);
    require_bytes_at_most(report, "velocity", Direction::to_host, window, advice);
    require_bytes_at_most(report, "energy", Direction::to_host, window, advice);
    require_traffic_at_most(report, 4 * window, "Nothing but the three arrays needs to travel.");
}

TEST_CASE("speed", "[.time]") {
    Problem problem({1 << 23, 1 << 23});
    Problem timed = problem;
    time_on_host([&] {
        kick(timed.force.data(), timed.velocity.data(), timed.energy.data(), timed.first,
             timed.count, timed.dt);
    });
    problem.solve();
}
