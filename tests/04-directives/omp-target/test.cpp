#include <course/directives.hpp>

#include "omp-target.hpp"

using namespace course;
using namespace course::directives;

namespace {

struct Problem {
    explicit Problem(int size)
        : n(size), x(random_values<float>(n, -100, 100)), y(random_values<float>(n, -100, 100)) {}

    Report solve() {
        std::vector<double> expected(n);
        for (int i = 0; i < n; ++i) expected[i] = double{a} * x[i] + y[i];
        Report report =
            run({array("x", x), result("y", y)}, [&] { saxpy(a, x.data(), y.data(), n); });
        // Two roundings, of a product below 300 and a sum below 400.
        require_close("y", y, expected, {.absolute = 700 * unit_roundoff<float>});
        return report;
    }

    int n;
    float a = random_value<float>(2, 3);
    std::vector<float> x;
    std::vector<float> y;
};

}  // namespace

TEST_CASE("y becomes a * x + y") {
    for (const int n : sizes({traceable_size, 1, 33, 257}, {10'000'019})) {
        CAPTURE(n);
        Problem(n).solve();
    }
}

TEST_CASE("the loop runs on the device, in teams of threads") {
    const Report report = Problem(large_size).solve();
    require_on_device(report, std::size_t{3} * large_size);
    require_parallel(report);
}

TEST_CASE("speed", "[.time]") {
    Problem problem(1 << 24);
    std::vector<float> y = problem.y;
    time_on_host([&] { saxpy(problem.a, problem.x.data(), y.data(), problem.n); });
    problem.solve();
}
