#include "cooperative-groups.hpp"
#include "warps.hpp"

using namespace course;

namespace {

constexpr std::array<int, 6> tile_sizes = {32, 16, 8, 4, 2, 1};

struct Shape {
    int rows;
    int columns;
};

// Integer sums are exact in any order, so there is no tolerance.
Report check_row_sums(int rows, int columns, int tile_size, Runner run = run_on_device) {
    CAPTURE(tile_size, rows, columns);
    const std::vector<int> matrix = columns <= 500
                                        ? large_values(rows * columns)
                                        : random_values<int>(rows * columns, -100'000, 100'000);

    const DeviceBuffer<int> device_matrix("matrix", matrix);
    const DeviceBuffer<int> sums("sums", rows);
    Report report =
        run([&] { row_sums(device_matrix.data(), sums.data(), rows, columns, tile_size); });

    std::vector<int> expected(rows);
    for (int i = 0; i < rows * columns; ++i) expected[i / columns] += matrix[i];
    require_equal("sums", sums.to_host(), expected);
    return report;
}

}  // namespace

TEST_CASE("each row's sum is right, for every tile size") {
    for (const int tile_size : tile_sizes) {
        for (const Shape shape :
             sizes<Shape>({{8, 32}, {1, 1}, {257, 5}, {19, 67}}, {{50'001, 37}})) {
            check_row_sums(shape.rows, shape.columns, tile_size);
        }
    }
}

TEST_CASE("short rows share a warp") {
    if (!simulated()) return;
    for (const int tile_size : tile_sizes) {
        const Report report = check_row_sums(counted_size / tile_size, tile_size, tile_size);
        CAPTURE(tile_size);
        require_at_most(report, atomics_per_warp(), 0,
                        "A tile can add up its values with shuffles.");
        require_at_most(report, barriers_per_warp(), 0,
                        "A tile's shuffles wait for the tile. The block need not wait at all.");

        const Metric requests{"load requests per 32 values",
                              {&Counters::global_load_requests},
                              {},
                              counted_size / 32.0};
        require_at_most(report, requests, 1,
                        "These rows are as long as a tile. With a tile for each row, every lane of "
                        "a warp has a value to load.");
        require_at_most(report, sectors_per_load, 4,
                        "Let the threads of a tile read neighbouring columns of one row.");

        std::uint64_t threads = 0;
        std::uint64_t spare = 0;  // The rest of the last block, and one more block.
        for (const warpsim::Launch& launch : report.launches) {
            threads += launch.grid.volume() * launch.block.volume();
            spare = std::max(spare, 2 * launch.block.volume() - 1);
        }
        require(threads <= counted_size + spare,
                "You launched {} threads, where {} give each row a tile.\nHow many rows does a "
                "block take now?",
                threads, counted_size);
        require_input_read_once(report);
    }
}

TEST_CASE("a tile's threads share a long row") {
    for (const int tile_size : {32, 4}) {
        const int columns = 8 * tile_size + 1;
        const Report report = check_row_sums(128, columns, tile_size);
        CAPTURE(tile_size, columns);
        // Each thread has 9 values. The rest is room for a tree in shared memory.
        require_chain_at_most(report, 30,
                              "Let the threads of a tile take the columns in turn, and then add up "
                              "their sums with tile_sum.");
        require_at_most(
            report,
            {"ints loaded per element", {&Counters::global_load_bytes}, {}, 4.0 * 128 * columns},
            1.5, "Let only one thread of the tile read each element.");
    }
}

TEST_CASE("very many rows, and very long rows, are summed too") {
    check_row_sums(long_length(20'011), 3, 16);
    for (const int tile_size : {32, 1}) check_row_sums(2, 5003, tile_size);
}

TEST_CASE("8 million rows of 4 ints", "[.time]") {
    expect_work({.bytes_loaded = 4.0 * timed_size, .bytes_stored = timed_size});
    check_row_sums(timed_size / 4, 4, 4, timed);
}
