#include <course/cuda.hpp>

#include "coalescing.hpp"
#include "memory.hpp"

using namespace course;

namespace {

Report check_difference(const MatrixShape& shape, Runner run = run_on_device) {
    const int rows = shape.rows;
    const int columns = shape.columns;
    CAPTURE(rows, columns);
    const std::vector<float> before = random_input<float>(shape.elements(), 0, 1);
    const std::vector<float> after = random_input<float>(shape.elements(), 0, 1);

    const DeviceBuffer<float> device_before("before", before);
    const DeviceBuffer<float> device_after("after", after);
    const DeviceBuffer<float> change("change", shape.elements());
    Report report = run([&] {
        frame_difference(device_before.data(), device_after.data(), change.data(), rows, columns);
    });

    std::vector<float> expected(shape.elements());
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = std::abs(after[i] - before[i]);
    // One subtraction rounds the same way on every device, so there is no tolerance.
    require_equal("change", change.to_host(), expected,
                  {.columns = static_cast<std::size_t>(columns)});
    return report;
}

}  // namespace

TEST_CASE("each pixel of change is the difference of the two frames") {
    for (const MatrixShape shape :
         sizes<MatrixShape>({{32, 32}, {1, 1}, {9, 33}, {33, 9}, {3, 1100}, {1100, 2}, {101, 75}},
                            {{1081, 1921}})) {
        check_difference(shape);
    }
}

TEST_CASE("loads and stores are coalesced") {
    for (const MatrixShape shape : {MatrixShape{96, 256}, {256, 96}}) {
        CAPTURE(shape.rows, shape.columns);
        const Report report = check_difference(shape);
        constexpr std::string_view advice =
            "The lanes of a warp differ in threadIdx.x. Let them take neighbouring pixels of a "
            "row.";
        require_coalesced_loads(report, 2 * shape.elements(), advice);
        require_coalesced_stores(report, shape.elements(), advice);
        require_parallel(report, shape.elements() / 64);
    }
}

TEST_CASE("very wide and very tall frames work too") {
    for (const MatrixShape shape : {MatrixShape{3, 70'001}, {20'011, 2}, {541, 967}}) {
        check_difference(shape);
    }
}

TEST_CASE("two frames of 4,320 x 7,680", "[.time]") {
    expect_work({.bytes_loaded = 8 * 4320 * 7680, .bytes_stored = 4 * 4320 * 7680});
    check_difference({4320, 7680}, timed);
}
