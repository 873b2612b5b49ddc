// What the two exercises on the transpose both check.
#pragma once

#include "memory.hpp"

namespace course {

using Transpose = void (*)(const float* in, float* out, int rows, int columns);

inline Report check_transpose(Transpose answer, const MatrixShape& shape,
                              Runner run = run_on_device) {
    const int rows = shape.rows;
    const int columns = shape.columns;
    CAPTURE(rows, columns);
    const std::vector<float> in = random_input<float>(shape.elements(), -100, 100);

    const DeviceBuffer<float> device_in("in", in);
    const DeviceBuffer<float> out("out", shape.elements());
    Report report = run([&] { answer(device_in.data(), out.data(), rows, columns); });

    std::vector<float> expected(shape.elements());
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            expected[column * rows + row] = in[row * columns + column];
        }
    }
    require_equal("out", out.to_host(), expected, {.columns = static_cast<std::size_t>(rows)});
    return report;
}

inline void check_whole_tiles(Transpose answer) {
    for (const MatrixShape shape : {MatrixShape{32, 32}, {64, 64}, {64, 96}}) {
        check_transpose(answer, shape);
    }
}

inline void check_ragged_edges(Transpose answer) {
    for (const MatrixShape shape : sizes<MatrixShape>(
             {{33, 33}, {1, 1}, {5, 70}, {70, 5}, {1, 300}, {101, 67}}, {{1081, 1921}})) {
        check_transpose(answer, shape);
    }
}

inline void check_long_sides(Transpose answer) {
    for (const MatrixShape shape : {MatrixShape{3, 40'009}, {40'009, 2}, {301, 421}}) {
        check_transpose(answer, shape);
    }
}

inline void require_coalesced_transpose(const Report& report, const MatrixShape& shape) {
    require_coalesced_loads(report, shape.elements(), "A warp should read along a row of `in`.");
    require_coalesced_stores(report, shape.elements(),
                             "A warp should write along a row of `out`. Those values come from a "
                             "column of `in`,\nso take them from a tile in shared memory.");
    require_parallel(report, shape.elements() / 64);
}

// Both exercises time the same matrix, so that their figures compare.
inline void time_transpose(Transpose answer, const std::string& next_step = "") {
    expect_work(
        {.bytes_loaded = 4 * 4000 * 8000, .bytes_stored = 4 * 4000 * 8000, .next_step = next_step});
    check_transpose(answer, {4000, 8000}, timed);
}

}  // namespace course
