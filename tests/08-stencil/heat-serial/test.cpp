#include <course/test.hpp>

#include "heat-serial.hpp"
#include "heat_case.hpp"

namespace {

void check(const std::vector<HeatShape>& shapes, std::string_view advice) {
    for (const HeatShape& shape : shapes) {
        const std::int64_t rows = shape.rows;
        const std::int64_t cols = shape.cols;
        const std::int64_t steps = shape.steps;
        CAPTURE(rows, cols, steps);
        HeatCase(shape).check(heat::solve_serial, advice);
    }
}

}  // namespace

TEST_CASE("one step sets a single cell from itself and its four neighbours") {
    check({{1, 1, 1}},
          "All three weights differ here. North and south are `pitch` away, and take `vertical`.");
}

TEST_CASE("one step updates the whole interior and no ghost cell") {
    check({{1, 7, 1}, {7, 1, 1}, {5, 8, 1}, {33, 18, 1}},
          "The interior is rows 1 to `rows` and columns 1 to `cols`, and every new value is made "
          "of old values only.");
}

TEST_CASE("any number of steps gives the right field") {
    check({{4, 5, 0}, {4, 5, 2}, {6, 3, 3}, {57, 130, 37}},
          "One step is right, so look at which buffer each step reads, and which you return.");
}

TEST_CASE("the plate may be very wide or very tall, and the steps may be many") {
    check({{2, 70'001, 3}, {70'001, 2, 2}, {40, 45, 1101}},
          "Smaller runs are right. Look for an array or a limit of a fixed size.");
}
