#include <course/directives.hpp>

#include "acc-parallel.hpp"

using namespace course;
using namespace course::directives;

namespace {

struct Shape {
    int n;
    int terms;
};

struct Problem {
    explicit Problem(Shape shape)
        : n(shape.n),
          terms(shape.terms),
          coefficients(random_values<double>(terms, -1, 1)),
          x(random_values<double>(n, -1, 1)),
          y(poisoned<double>(n)) {}

    void call() { evaluate(coefficients.data(), terms, x.data(), y.data(), n); }

    void check() const {
        std::vector<double> expected(n);
        for (const double coefficient : coefficients) {
            for (int i = 0; i < n; ++i) expected[i] = expected[i] * x[i] + coefficient;
        }
        // Horner's rule rounds twice for each term, on values no larger than the number of terms,
        // and so does the reference.
        require_close("y", y, expected, {.absolute = 4.0 * terms * terms * unit_roundoff<double>});
    }

    Report solve() {
        Report report = run({array("coefficients", coefficients), array("x", x), result("y", y)},
                            [&] { call(); });
        check();
        return report;
    }

    int n;
    int terms;
    std::vector<double> coefficients;
    std::vector<double> x;
    std::vector<double> y;
};

}  // namespace

TEST_CASE("y holds the polynomial's value at each x") {
    for (const auto& [n, terms] : sizes<Shape>(
             {{traceable_size, 6}, {1, 1}, {3, 40}, {257, 9}, {5, 1100}}, {{3'000'017, 20}})) {
        CAPTURE(n, terms);
        Problem({n, terms}).solve();
    }
}

TEST_CASE("the points are shared out on the device, among gangs and vector lanes") {
    const Report report = Problem({large_size, 4}).solve();
    require_on_device(report, std::size_t{2} * large_size);
    // The points may be split over two loops. Lanes that take the 4 terms show in the counts.
    for (const offload::Launch& launch : report.launches) {
        if (launch.threads_with_work >= 8 * launch.teams_with_work) continue;
        require_parallel_loops_at_most(1,
                                       "Each step of the inner loop needs the value of the step "
                                       "before, so it must run in order.");
    }
    require_parallel(report);
}

TEST_CASE("speed", "[.time]") {
    Problem problem({1 << 22, 64});
    time_on_host([&] { problem.call(); });
    problem.check();
}
