#include <course/directives.hpp>

#include "omp-reduction.hpp"

using namespace course;
using namespace course::directives;

namespace {

// Unless `outlier` is 0, the last element has the largest difference, with that sign.
Report solve(int n, double outlier) {
    std::vector<double> a = random_values<double>(n, -100, 100);
    a.back() = outlier * random_value<double>(400, 500);
    const std::vector<double> b = random_values<double>(n, -100, 100);
    Difference expected{0, 0};
    for (int i = 0; i < n; ++i) {
        expected.sum_of_squares += (a[i] - b[i]) * (a[i] - b[i]);
        expected.largest = std::max(expected.largest, std::abs(a[i] - b[i]));
    }

    Difference got{};
    Report report =
        run({array("a", a), array("b", b)}, [&] { got = compare(a.data(), b.data(), n); });

    const auto explain = [](double value, std::string_view otherwise) {
        return Explain{.advice = value != 0
                                     ? otherwise
                                     : "A scalar goes into a target region by value, and "
                                       "stays there. It comes back\nonly if it is mapped, or "
                                       "is in a reduction on the `target` directive itself."};
    };
    // In any order, n positive terms are summed to within n roundoffs; so is the reference.
    require_close("sum_of_squares", got.sum_of_squares, expected.sum_of_squares,
                  {.relative = 2.0 * (n + 1) * unit_roundoff<double>},
                  explain(got.sum_of_squares, "Is every thread's share added in, once?"));
    require_equal("largest", got.largest, expected.largest,
                  explain(got.largest, "Which operator combines the threads' values into this?"));
    return report;
}

}  // namespace

TEST_CASE("both figures are right with many threads") {
    for (const int n : sizes({traceable_size, 1, 33, 257}, {10'000'019})) {
        CAPTURE(n);
        solve(n, -1);
        solve(n, 1);
    }
}

TEST_CASE("equal arrays are no distance apart") {
    const std::vector<double> a = random_values<double>(257, -100, 100);
    const std::vector<double> b(a.begin(), a.end());
    Difference got{};
    run({array("a", a), array("b", b)}, [&] { got = compare(a.data(), b.data(), 257); });
    require_equal("sum_of_squares", got.sum_of_squares, 0);
    require_equal("largest", got.largest, 0,
                  {.advice = "Start it at 0. numeric_limits<double>::min() is above 0."});
}

TEST_CASE("threads work on their own, and meet only at the end") {
    const int n = large_size;
    CAPTURE(n);
    const Report report = solve(n, 0);
    require_on_device(report, std::size_t{2} * n);
    require_parallel(report);
    // Two variables, combined in each team and then across teams.
    require_atomics_per_thread_at_most(
        report, 4,
        "An atomic or critical update for each element makes all the threads queue at one "
        "address.\n"
        "A reduction clause lets each thread keep a running value of its own.");
}
