#include "system/timings.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "system/text.hpp"

namespace course {
namespace {

// A device's name is its driver's to choose, and may hold commas.
std::string text_cell(const std::string& text) {
    if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
    return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string count_cell(std::int64_t count) { return count == 0 ? "" : std::to_string(count); }

std::string real_cell(double value) { return value == 0 ? "" : fmt::format("{:.6g}", value); }

std::string duration_cells(const Duration& duration) {
    return real_cell(duration.seconds) + "," +
           (duration.noise ? fmt::format("{:.4g}", *duration.noise) : "");
}

std::string work_cells(const std::optional<Work>& work) {
    if (!work) return ",,";
    return fmt::format("{:.0f},{:.0f},{:.0f}", work->elements, work->flops, work->bytes);
}

std::string rate_cells(const Timing& timing) {
    if (!timing.work) return ",,";
    const double bandwidth = timing.work->bytes / timing.device_time.seconds;
    return fmt::format(
        "{},{},{}", real_cell(timing.work->elements / timing.device_time.seconds),
        real_cell(bandwidth),
        timing.peak_bandwidth > 0 ? real_cell(bandwidth / timing.peak_bandwidth) : "");
}

}  // namespace

std::string timings_csv(const std::vector<Timing>& timings) {
    std::string csv =
        "Benchmark,Device,Device Name,Variant,Size,Block x,Block y,T,Skipped,Num Elements,FLOPs,"
        "Bytes,Samples,CPU Time (sec),Noise,GPU Time (sec),Noise,Elem/s (elem/sec),"
        "GlobalMem BW (bytes/sec),BWUtil\n";
    std::vector<std::string> devices;  // Numbered as they appear.
    for (const Timing& timing : timings) {
        const auto device = std::find(devices.begin(), devices.end(), timing.device);
        const auto number = device - devices.begin();
        if (device == devices.end()) devices.push_back(timing.device);
        csv += fmt::format("{},{},{},{},{},{},{},{},No,{},{},{},{},{}\n", timing.benchmark, number,
                           text_cell(timing.device), timing.variant, count_cell(timing.size),
                           count_cell(timing.block_x), count_cell(timing.block_y), timing.type,
                           work_cells(timing.work), count_cell(timing.samples),
                           duration_cells(timing.host_time), duration_cells(timing.device_time),
                           rate_cells(timing));
    }
    return csv;
}

fs::path results_file(const std::string& name, const OutputKind& kind) {
    if (name.empty() || name.back() == '/' || (fs::exists(name) && !fs::is_regular_file(name))) {
        throw std::runtime_error(fmt::format("cannot write '{}': it must name a plain file", name));
    }
    fs::path path = fs::weakly_canonical(fs::absolute(name));
    require_replaceable(path, kind);
    fs::path folder = path.parent_path();
    while (!fs::exists(folder)) folder = folder.parent_path();
    if (!fs::is_directory(folder) || access(folder.c_str(), W_OK) != 0) {
        throw std::runtime_error(
            fmt::format("cannot write '{}': {} is not a writable folder", name, folder.string()));
    }
    return path;
}

}  // namespace course
