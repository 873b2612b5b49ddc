#include <course/cuda.hpp>

#include "matmul-tiled.hpp"
#include "memory.hpp"

using namespace course;

namespace {

struct Shape {
    std::size_t rows;
    std::size_t inner;
    std::size_t columns;
};

struct Product {
    std::vector<float> c;
    Report report;
};

Product multiply(const std::vector<float>& a, const std::vector<float>& b, const Shape& shape,
                 Runner run) {
    const DeviceBuffer<float> device_a("a", a);
    const DeviceBuffer<float> device_b("b", b);
    const DeviceBuffer<float> c("c", shape.rows * shape.columns);
    Report report = run([&] {
        matmul(device_a.data(), device_b.data(), c.data(), static_cast<int>(shape.rows),
               static_cast<int>(shape.inner), static_cast<int>(shape.columns));
    });
    return {c.to_host(), std::move(report)};
}

Report check_product(const Shape& shape) {
    const std::size_t rows = shape.rows;
    const std::size_t inner = shape.inner;
    const std::size_t columns = shape.columns;
    CAPTURE(rows, inner, columns);
    const std::vector<float> a = random_input<float>(rows * inner, -1, 1);
    const std::vector<float> b = random_input<float>(inner * columns, -1, 1);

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

    const Product product = multiply(a, b, shape, run_on_device);
    require_close("c", product.c, expected, tolerance, {.columns = columns});
    return product.report;
}

std::vector<float> whole_numbers(std::size_t count) {
    return drawn_values<float>(
        count, [] { return static_cast<float>(random_value<int>(-8, 8)); }, true);
}

std::vector<double> times(const std::vector<float>& square, const std::vector<double>& vector) {
    const std::size_t n = vector.size();
    std::vector<double> result(n);
    for (std::size_t row = 0; row < n; ++row) {
        for (std::size_t k = 0; k < n; ++k) result[row] += square[row * n + k] * vector[k];
    }
    return result;
}

}  // namespace

TEST_CASE("matrices of one tile are multiplied") { check_product({16, 16, 16}); }

TEST_CASE("matrices of many whole tiles are multiplied") { check_product({32, 48, 64}); }

TEST_CASE("matrices with ragged edges are multiplied") {
    for (const Shape shape : sizes<Shape>(
             {{16, 17, 16}, {17, 16, 17}, {1, 1, 1}, {3, 70, 5}, {35, 7, 50}}, {{501, 515, 377}})) {
        check_product(shape);
    }
}

TEST_CASE("a block loads each value once") {
    for (const Shape shape : {Shape{32, 64, 64}, {61, 47, 63}}) {
        CAPTURE(shape.rows, shape.inner, shape.columns);
        const Report report = check_product(shape);
        const auto multiply_adds = static_cast<double>(shape.rows * shape.inner * shape.columns);
        const Metric loads{"floats loaded from global memory per multiply-add",
                           {&Counters::global_load_bytes},
                           {},
                           multiply_adds * sizeof(float)};
        // 2/16, and a fifth more for answers that load something for the places past an edge.
        require_at_most(report, loads, 0.15,
                        "Copy tiles of at least 16 x 16 into shared memory, and take both factors "
                        "from there.");
        // A run of 16 floats touches at most 3 sectors, and a ragged row ends in a shorter run.
        const Metric sectors{"sectors per 32 floats loaded",
                             {&Counters::global_load_sectors},
                             {&Counters::global_load_bytes},
                             1.0 / 128};
        require_at_most(report, sectors, 7,
                        "Let threadIdx.x run along a row when you fill a tile.");
        require_parallel(report, shape.rows * shape.columns / 64);
        require_lanes_in_arithmetic(report, 8, "Let each thread compute its own element of c.");
        require_share_of_block_at_least(report, 0.2, "Let all warps of a block compute.");
    }
}

TEST_CASE("any one of the three sizes may be large") {
    for (const Shape shape : {Shape{4201, 2, 3}, {3, 2, 4201}, {2, 4201, 3}, {150, 5, 170}}) {
        check_product(shape);
    }
}

TEST_CASE("matrices of 4,096 x 4,096", "[.time]") {
    const std::size_t n = 4096;
    expect_work(
        {.bytes_loaded = 8.0 * n * n, .bytes_stored = 4.0 * n * n, .operations = 2.0 * n * n * n});
    const std::vector<float> a = whole_numbers(n * n);
    const std::vector<float> b = whole_numbers(n * n);
    const Product product = multiply(a, b, {n, n, n}, timed);
    // Freivalds' check: c v = a (b v) for a random v. With small whole numbers it is exact.
    const std::vector<int> weights = random_values<int>(n, 1, 1000);
    const std::vector<double> v(weights.begin(), weights.end());
    require_equal("c times a random vector", times(product.c, v), times(a, times(b, v)));
}
