#include <course/cuda.hpp>
#include <optional>

#include "cub.hpp"

using namespace course;

namespace {

bool is_cubs(std::string_view kernel) { return kernel.find("cub::") != std::string::npos; }

void require_device_scan(const Report& report, int rows) {
    std::optional<std::uint64_t> scanned;
    for (const warpsim::Operation& operation : report.operations) {
        if (operation.name.find("DeviceScan") == std::string::npos) continue;
        scanned = std::max(scanned.value_or(0), bytes_read(operation) / sizeof(int));
    }
    require(
        scanned.has_value(),
        "None of cub::DeviceScan's kernels ran.\nCalled with a null workspace, it only says how "
        "many bytes it needs. Allocate them, and call it again.");
    // It also reads its own workspace, so this tells only for many rows.
    require(rows < 1000 || scanned >= rows - 1U,
            "cub::DeviceScan ran, but not over the counts of the {} rows.", rows);
}

void require_block_reduce(Report report, int rows) {
    std::erase_if(report.launches, [](const auto& launch) { return is_cubs(launch.kernel); });
    const std::uint64_t atomics =
        total(report, &Counters::global_atomics) + total(report, &Counters::shared_atomics);
    require(atomics == 0, "count_nonzeros makes {} atomics. With cub::BlockReduce it needs none.",
            atomics);
    if (rows >= 1000) {  // A serial scan makes a load and a store for each row.
        require_chain_at_most(
            report, rows,
            "One of your kernels goes through the rows one by one. Leave the scan "
            "to cub::DeviceScan.");
    }
    // Each of BlockReduce's algorithms ends with shuffles.
    require(total(report, &Counters::warp_collectives) > 0,
            "The threads' counts for the {} rows are not added by cub::BlockReduce.", rows);
}

}  // namespace

TEST_CASE("CUB finds where each row starts") {
    using Shape = std::array<int, 2>;
    for (const Shape& shape : sizes<Shape>(
             {{1, 129}, {1, 1}, {7, 300}, {203, 37}, {3, 13'001}, {2111, 3}}, {{50'021, 517}})) {
        const int rows = shape[0];
        const int cols = shape[1];
        CAPTURE(rows, cols);
        auto values = random_values<float>(static_cast<std::size_t>(rows) * cols, -1, 1);
        std::vector<int> expected(rows + 1);
        for (int row = 0; row < rows; ++row) {
            const auto first = values.begin() + std::ptrdiff_t{row} * cols;
            std::replace_if(
                first, first + cols, [](float v) { return std::abs(v) < 0.6F; }, 0.0F);
            expected[row + 1] =
                expected[row] + cols - static_cast<int>(std::count(first, first + cols, 0.0F));
        }
        const DeviceBuffer<float> matrix("matrix", values);
        const DeviceBuffer<int> offsets("offsets", rows + 1);
        const Report report =
            run_on_device([&] { row_offsets(matrix.data(), rows, cols, offsets.data()); });

        if (simulated() && rows > 1) require_device_scan(report, rows);
        require_equal("offsets", offsets.to_host(), expected,
                      {.advice = "BlockReduce gives the total to thread 0 only. offsets[r + 1] "
                                 "includes row r."});
        if (simulated()) require_block_reduce(report, rows);
        require_no_leaks();
    }
}
