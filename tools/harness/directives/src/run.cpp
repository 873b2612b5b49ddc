#include "course/directives.hpp"
#include "device.hpp"
#include "work.hpp"

namespace course::directives {
namespace {

void require_nothing_overwritten(const Report& report) {
    for (const offload::Copy& copy : report.copies) {
        if (copy.array.empty() || copy.unwritten_bytes == 0) continue;
        fail(fmt::format(
            "{} copies {} bytes back into `{}` that nothing on the device had written.\n"
            "map(from:) and copyout start from uninitialized memory and bring all of it back. Is\n"
            "the map direction wrong, or is the section longer than what the loop writes?",
            detail::where(copy.location), copy.unwritten_bytes, copy.array));
    }
}

void require_copied_back(const Report& report, const Array& array) {
    const auto use = std::ranges::find(report.host_uses, array.name, &offload::HostUse::array);
    const bool host_wrote_it = use != report.host_uses.end() && use->accesses > 0;
    if (host_wrote_it || report.bytes_copied(array.name, Direction::to_host) > 0) return;
    fail(fmt::format(
        "`{}` was never copied back, so the caller cannot see what the kernel at {} did.\n"
        "Is the map direction wrong? A result needs map(from:) or map(tofrom:), in OpenACC\n"
        "copyout, copy or update self.",
        array.name, detail::where(report.launches.back().location)));
}

}  // namespace

Report run(const std::vector<Array>& arrays, const std::function<void()>& work) {
    Report report = detail::observe(arrays, work);
    if (!report.faults.empty()) fail(report.faults.front().message);
    require(report.bytes_on_device == 0,
            "{} bytes are still on the device at the end.\n"
            "Every array named in an `enter data` needs an `exit data`, one for each.",
            report.bytes_on_device);
    require_nothing_overwritten(report);
    for (const Array& array : arrays) {
        if (array.holds_result && !report.launches.empty()) require_copied_back(report, array);
    }
    if (detail::observed()) detail::require_floors(report);
    return report;
}

}  // namespace course::directives
