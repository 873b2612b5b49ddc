// What bench and heat keep of warpsim's estimate of one run, and how it passes between processes.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <string>

#include "system/process.hpp"
#include "system/text.hpp"
#include "system/timings.hpp"

namespace course {

inline constexpr const char* default_estimated_gpu = "h100";

// For a program that is linked with warpsim, and must compute its whole result.
inline constexpr const char* not_estimating = "WARPSIM_ESTIMATE=";

// For a program that estimates. Its inputs are never written, so that they take no memory.
inline Arguments estimating_on(const std::string& gpu) {
    return {"WARPSIM_ESTIMATE=" + gpu, "WARPSIM_ALLOW=uninitialized"};
}

// `Report` is warpsim's, of one run alone. Throws if the run had a fault.
template <typename Report>
EstimatedRun summarize_estimate(const Report& report) {
    if (!report.faults.empty()) throw std::runtime_error(report.faults.front().message);
    EstimatedRun run{.gpu = report.estimate->gpu, .seconds = report.estimate->seconds};
    std::map<std::string, double> seconds_by_limit;
    double longest = 0;
    for (const auto& launch : report.launches) {
        if (!launch.estimate) continue;
        const auto& estimate = *launch.estimate;
        seconds_by_limit[std::string(text_of(estimate.limited_by).words)] += estimate.seconds;
        if (estimate.seconds <= longest) continue;
        longest = estimate.seconds;
        run.peak_bandwidth = estimate.roofline.peak_bytes_per_second;
        run.registers = estimate.occupancy.registers;
        run.warps = estimate.occupancy.warps;
        run.caveats = estimate.caveats;
    }
    if (seconds_by_limit.empty()) throw std::runtime_error("it launched no kernel");
    for (const auto& operation : report.operations) {
        if (operation.bytes > 0)
            seconds_by_limit["copies and fills"] += operation.estimated_seconds;
    }
    run.limited_by = std::ranges::max_element(seconds_by_limit, {}, [](const auto& entry) {
                         return entry.second;
                     })->first;
    return run;
}

// It starts with a line end, because the code that was estimated may have printed part of a line.
inline std::string estimate_line(const EstimatedRun& run) {
    std::string line = fmt::format("\nestimate\t{} {} {} {}\t{}\t{}", run.seconds,
                                   run.peak_bandwidth, run.registers, run.warps, run.limited_by,
                                   replace_all(replace_all(run.gpu, "\t", " "), "\n", " "));
    for (const std::string& caveat : run.caveats) line += '\t' + caveat;
    return line + '\n';
}

// Reads the last estimate_line in a program's output.
inline std::optional<EstimatedRun> find_estimate(const std::string& output) {
    const std::size_t start = output.rfind("\nestimate\t");
    if (start == std::string::npos) return std::nullopt;
    const Arguments cells = split(split_lines(output.substr(start + 1)).front(), '\t');
    if (cells.size() < 4) return std::nullopt;
    EstimatedRun run{.gpu = cells[3], .limited_by = cells[2]};
    run.caveats.assign(cells.begin() + 4, cells.end());
    std::istringstream(cells[1]) >> run.seconds >> run.peak_bandwidth >> run.registers >> run.warps;
    return run;
}

}  // namespace course
