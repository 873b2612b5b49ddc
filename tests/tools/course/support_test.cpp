#include <course/test.hpp>

#include "failure_of.hpp"

using Catch::Matchers::ContainsSubstring;
using namespace course;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

bool close(double got, double expected, const Tolerance& tolerance) {
    return failure_of([&] { require_close("x", got, expected, tolerance); }).empty();
}

}  // namespace

TEST_CASE("a wrong result is shown by its first wrong index, with both values") {
    const std::vector<float> got = {1, 2, 0.1F, 4, 0, 6};
    const std::vector<double> expected = {1, 2, 3, 4, 5, 6};
    CHECK(failure_of([&] {
              require_equal("c", got, expected, {.columns = 2, .advice = "Why?"});
          }) == "c[2] (row 1, column 0) is 0.1, expected 3. 2 of 6 values are wrong.\nWhy?");
    CHECK_THAT(failure_of([&] {
                   require_equal("c", got, std::vector<float>{1, 2});
               }),
               ContainsSubstring("has 6 values, expected 2"));
}

TEST_CASE("NaN never passes, and infinity only where it is expected") {
    CHECK_FALSE(close(std::nan(""), 1, {.absolute = infinity}));
    CHECK_FALSE(close(std::nan(""), std::nan(""), {.relative = 1}));
    CHECK_FALSE(close(infinity, 1, {.relative = 1}));
    CHECK_FALSE(close(1, infinity, {.relative = 1}));
    CHECK(close(infinity, infinity, {}));
}

TEST_CASE("the three parts of a tolerance add up") {
    const Tolerance tolerance{.absolute = 1, .relative = 0.25, .each = {2}};
    CHECK(close(-13, -8, tolerance));
    CHECK_FALSE(close(-13.01, -8, tolerance));
}

TEST_CASE("64-bit integers are compared exactly") {
    const std::uint64_t large = std::uint64_t{1} << 63;
    CHECK_THAT(failure_of([&] { require_equal("n", large + 1, large); }),
               ContainsSubstring("9223372036854775809, expected 9223372036854775808"));
}

TEMPLATE_TEST_CASE("poison is recognised", "", float, double, int, std::uint8_t) {
    CHECK_THAT(failure_of([] { require_equal("out", poisoned<TestType>(1), std::vector{1}); }),
               ContainsSubstring("never written"));
}

TEST_CASE("random integers reach both ends of their range, and no further") {
    const std::vector<std::uint8_t> values = random_values<std::uint8_t>(1000, 253, 255);
    CHECK(*std::min_element(values.begin(), values.end()) == 253);
    CHECK(*std::max_element(values.begin(), values.end()) == 255);
}
