#include <course/directives.hpp>

#include "omp-collapse.hpp"

using namespace course;
using namespace course::directives;

namespace {

struct Shape {
    int channels;
    int length;
};

struct Problem {
    explicit Problem(Shape shape)
        : channels(shape.channels),
          length(shape.length),
          gain(random_values<float>(channels, 0.5, 1)),
          offset(random_values<float>(channels, -10, 10)),
          samples(random_values<float>(static_cast<std::size_t>(channels) * length, -100, 100)) {}

    void call() { calibrate(gain.data(), offset.data(), samples.data(), channels, length); }

    Report solve() {
        std::vector<double> expected(samples.size());
        for (std::size_t i = 0; i < samples.size(); ++i) {
            expected[i] = double{gain[i / length]} * samples[i] + offset[i / length];
        }
        Report report =
            run({array("gain", gain), array("offset", offset), result("samples", samples)},
                [&] { call(); });
        // Two roundings, of a product below 100 and a sum below 110.
        require_close("samples", samples, expected, {.absolute = 210 * unit_roundoff<float>},
                      {.columns = static_cast<std::size_t>(length)});
        return report;
    }

    int channels;
    int length;
    std::vector<float> gain;
    std::vector<float> offset;
    std::vector<float> samples;
};

}  // namespace

TEST_CASE("every sample is calibrated for its own channel") {
    for (const auto& [channels, length] : sizes<Shape>(
             {{7, 1500}, {1, 1}, {1, 257}, {257, 1}, {33, 19}}, {{3, 500'009}, {500'009, 3}})) {
        CAPTURE(channels, length);
        Problem({channels, length}).solve();
    }
}

TEST_CASE("the whole device has work, whichever loop is the short one") {
    for (const auto& [channels, length] :
         {Shape{3, 4001}, Shape{4001, 3}, Shape{2, large_size}, Shape{large_size, 2}}) {
        CAPTURE(channels, length);
        const Report report = Problem({channels, length}).solve();
        require_on_device(report, std::size_t{2} * channels * length);
        require_parallel(report, 4,
                         "A loop of 3 iterations can occupy 3 threads, or 3 teams, and no more.\n"
                         "Share out the two loops as one.");
    }
}

TEST_CASE("both loops are shared out when neither is long") {
    // It is prime, so chunks or tiles of the two loops together do not give just that many threads.
    const int side = 37;
    INFO("channels = length = " << side);
    const Report report = Problem({side, side}).solve();
    for (const offload::Launch& launch : report.launches) {
        require(!report.matters(launch) || launch.threads_with_work != side,
                "Only {} threads have work, one for each iteration of one loop.\nShare out the two "
                "loops as one, and not only the longer one.",
                side);
    }
}

TEST_CASE("speed", "[.time]") {
    Problem problem({3, 1 << 20});
    Problem timed = problem;
    time_on_host([&] { timed.call(); });
    problem.solve();
}
