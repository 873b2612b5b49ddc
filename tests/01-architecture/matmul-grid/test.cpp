#include <course/cuda.hpp>

#include "matmul-grid.hpp"

using namespace course;

namespace {

struct Shape {
    std::size_t rows;
    std::size_t inner;
    std::size_t columns;
};

// Multiplies two random matrices, checks the product, and returns how it was done.
Report check_product(const Shape& shape) {
    const std::size_t rows = shape.rows;
    const std::size_t inner = shape.inner;
    const std::size_t columns = shape.columns;
    CAPTURE(rows, inner, columns);
    const std::vector<float> a = random_values<float>(rows * inner, -1, 1);
    const std::vector<float> b = random_values<float>(inner * columns, -1, 1);

    // In any order of summation, a term is rounded at most `inner` times. One more rounding's
    // worth covers the errors of the errors.
    const double error = static_cast<double>(inner + 1) * unit_roundoff<float>;
    std::vector<double> expected(rows * columns);
    Tolerance tolerance{.each = std::vector<double>(rows * columns)};
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t k = 0; k < inner; ++k) {
            for (std::size_t column = 0; column < columns; ++column) {
                const double term = double{a[row * inner + k]} * b[k * columns + column];
                expected[row * columns + column] += term;
                tolerance.each[row * columns + column] += error * std::abs(term);
            }
        }
    }

    const DeviceBuffer<float> device_a("a", a);
    const DeviceBuffer<float> device_b("b", b);
    const DeviceBuffer<float> c("c", rows * columns);
    Report report = run_on_device([&] {
        matmul(device_a.data(), device_b.data(), c.data(), static_cast<int>(rows),
               static_cast<int>(inner), static_cast<int>(columns));
    });
    require_close("c", c.to_host(), expected, tolerance, {.columns = columns});
    return report;
}

}  // namespace

TEST_CASE("small matrices are multiplied") {
    for (const Shape shape : {Shape{4, 4, 4}, {1, 1, 1}, {3, 7, 5}, {6, 2, 4}, {32, 32, 32}}) {
        check_product(shape);
    }
}

TEST_CASE("matrices larger than a block are multiplied") {
    for (const Shape shape : sizes<Shape>({{33, 33, 33}, {70, 19, 37}, {2, 5, 1100}, {1100, 3, 1}},
                                          {{1001, 515, 777}})) {
        check_product(shape);
    }
}

TEST_CASE("each element of c has a thread of its own") {
    if (!simulated()) return;
    const Shape shape{50, 4, 70};
    const Report report = check_product(shape);
    require(report.launches.size() == 1, "You launched {} kernels. One grid can cover it all.",
            report.launches.size());

    const warpsim::Launch& launch = report.launches.front();
    require(launch.storing_threads == shape.rows * shape.columns,
            "The {} elements were written by {} of your threads. Each needs exactly one.",
            shape.rows * shape.columns, launch.storing_threads);
    require(launch.block.volume() >= 32,
            "Your blocks are {} by {} threads.\nThe GPU runs a block's threads 32 at a time, so a "
            "smaller block leaves cores idle.",
            launch.block.x, launch.block.y);
}

TEST_CASE("any one of the three sizes may be large") {
    for (const Shape shape : {Shape{20'011, 2, 3}, {3, 2, 20'011}, {2, 13'001, 3}, {150, 5, 170}}) {
        check_product(shape);
    }
}
