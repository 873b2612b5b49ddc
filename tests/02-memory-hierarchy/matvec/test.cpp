#include <course/cuda.hpp>

#include "matvec.hpp"
#include "memory.hpp"

using namespace course;

namespace {

Report check_product(const MatrixShape& shape, Runner run = run_on_device) {
    const int rows = shape.rows;
    const int columns = shape.columns;
    CAPTURE(rows, columns);
    const std::vector<float> a = random_input<float>(shape.elements(), -1, 1);
    const std::vector<float> x = random_input<float>(columns, -1, 1);

    const DeviceBuffer<float> device_a("a", a);
    const DeviceBuffer<float> device_x("x", x);
    const DeviceBuffer<float> y("y", rows);
    Report report = run([&] { matvec(device_a.data(), device_x.data(), y.data(), rows, columns); });

    // In any order of summation, a term is rounded at most `columns` times. One more rounding's
    // worth covers the errors of the errors.
    const double error = (columns + 1) * unit_roundoff<float>;
    std::vector<double> expected(rows);
    Tolerance tolerance{.each = std::vector<double>(rows)};
    for (int row = 0; row < rows; ++row) {
        for (int k = 0; k < columns; ++k) {
            const double term = double{a[row * columns + k]} * x[k];
            expected[row] += term;
            tolerance.each[row] += error * std::abs(term);
        }
    }
    require_close("y", y.to_host(), expected, tolerance);
    return report;
}

}  // namespace

TEST_CASE("y is the product of a and x") {
    for (const MatrixShape shape : sizes<MatrixShape>(
             {{8, 64}, {1, 1}, {9, 33}, {33, 7}, {3, 1100}, {257, 45}}, {{3001, 1025}})) {
        check_product(shape);
    }
}

TEST_CASE("the matrix is read with coalesced loads") {
    // Rows of odd length, so that most of them start in the middle of a sector.
    const MatrixShape shape{64, 511};
    const Report report = check_product(shape);
    // One more than usual: in an unrolled loop, a lane with fewer passes falls out of step with its
    // neighbours, and touches a sector of its own.
    const double goal = coalesced_sectors + 1;
    require_coalesced_loads(
        report, 2 * shape.elements(),
        "At each step, let a warp's lanes read neighbouring elements of one row.", goal);
    require_parallel(report, shape.rows / 8);
    // A warp for each row has about 30. One lane may still add up the partial sums of a block.
    require_lanes_in_arithmetic(report, 4, "Let each lane multiply the elements that it loads.");
}

TEST_CASE("very long rows, and very many rows, work too") {
    check_product({3, 13'001});  // That many floats do not fit in a block's shared memory.
    // gridDim.y is at most 65,535. More rows take long, so only an answer that uses it gets them.
    const Report report = check_product({9001, 3});
    for (const warpsim::Launch& launch : report.launches) {
        const unsigned blocks = std::max(launch.grid.y, launch.grid.z);
        if (blocks > 1000) check_product({static_cast<int>(65'600LL * 9001 / (blocks - 1)), 1});
    }
}

TEST_CASE("a matrix of 40,000 x 2,000", "[.time]") {
    expect_work({.bytes_loaded = 4 * 40000 * 2000,
                 .bytes_stored = 4 * 40000,
                 .operations = 2 * 40000 * 2000,
                 .next_step = "Load a float4 at a time where the rows are aligned, and unroll the "
                              "loop, so that each thread has several loads under way."});
    check_product({40000, 2000}, timed);
}
