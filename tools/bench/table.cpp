#include "table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rung.hpp"
#include "system/text.hpp"

namespace bench {
namespace {

// To three figures, and never with an exponent. Nothing for 0.
std::string figure(double value) {
    if (!(value > 0) || std::isinf(value)) return "";
    const int decimals = std::max(0, 2 - static_cast<int>(std::floor(std::log10(value))));
    return fmt::format("{:.{}f}", value, decimals);
}

std::string time_text(double seconds) {
    if (seconds < 1e-3) return figure(seconds * 1e6) + " us";
    return seconds < 1 ? figure(seconds * 1e3) + " ms" : figure(seconds) + " s";
}

// The first `text_columns` go to the left, and the others to the right. Empty columns are dropped.
std::string lay_out(const std::vector<Words>& rows, std::size_t text_columns) {
    Words lines(rows.size(), "|");
    std::string rule = "|";
    for (std::size_t column = 0; column < rows.front().size(); ++column) {
        std::size_t width = 0;
        for (std::size_t row = 1; row < rows.size(); ++row) {
            width = std::max(width, rows[row][column].size());
        }
        if (width == 0) continue;
        width = std::max(width, rows.front()[column].size());
        const bool text = column < text_columns;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            lines[row] += text ? fmt::format(" {:<{}} |", rows[row][column], width)
                               : fmt::format(" {:>{}} |", rows[row][column], width);
        }
        rule += std::string(width + 1, '-') + (text ? "-|" : ":|");
    }
    lines.insert(lines.begin() + 1, rule);
    return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::string table(const Ladder& ladder, const std::vector<course::Timing>& timings) {
    const bool heat = ladder.name == "heat";
    double baseline = 0;
    for (const course::Timing& timing : timings) {
        if (timing.variant == ladder.baseline) baseline = timing.device_time.seconds;
    }

    std::vector<Words> rows = {{"variant", "device", "block", "time", "noise",
                                heat ? "GLUP/s" : "Gelem/s", "GB/s", "GFLOP/s",
                                "of " + ladder.baseline}};
    for (const course::Timing& timing : timings) {
        const double seconds = timing.device_time.seconds;
        const course::Work work = timing.work.value_or(course::Work{});
        rows.push_back({timing.variant, course::replace_all(timing.device, "|", "\\|"),
                        to_string({timing.block_x, timing.block_y}), time_text(seconds),
                        fmt::format("{:.1f}%", 100 * timing.device_time.noise.value_or(0)),
                        figure(work.elements / seconds / 1e9), figure(work.bytes / seconds / 1e9),
                        figure(work.flops / seconds / 1e9),
                        baseline > 0 ? figure(100 * baseline / seconds) + "%" : ""});
    }
    const std::int64_t size = timings.front().size;
    return fmt::format("## {}, size {}{}\n\n{}\n", ladder.name, size,
                       heat ? fmt::format(", {} steps", heat_steps(size)) : "", lay_out(rows, 3));
}

}  // namespace bench
