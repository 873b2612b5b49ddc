#include "runtime/copied_data.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace warpsim {
namespace {

// True for `sizeof name` and `sizeof(name)`, but not for the size of an element or a member.
bool takes_size_of(std::string code, const std::string& name) {
    std::erase_if(code, [](char letter) { return letter == ' ' || letter == '\t'; });
    return std::ranges::any_of(
        std::array{"sizeof(" + name + ")", "sizeof" + name + ")", "sizeof" + name + ",",
                   "sizeof" + name + ";"},
        [&](const std::string& form) { return code.find(form) != std::string::npos; });
}

}  // namespace

// Only a warning: a result may rightly have a border or a tail that nobody looks at.
void warn_if_unwritten(Runtime& state, const Region& source, u64 offset, u64 bytes) {
    constexpr int longer_than_padding = 16;
    if (source.written == nullptr || state.report.launches.empty() || state.timeline.kernel_failed)
        return;
    const u8* marks = source.written + offset;
    const u8* gap = std::search_n(marks, marks + bytes, longer_than_padding, never_written);
    if (gap == marks + bytes) return;
    const HostStack stack = host_stack();
    state.warnings.add({FaultKind::uninitialized, stack.key(), 0}, [&] {
        return Diagnosis{
            fmt::format("a copy to the host of bytes of {} that nothing wrote",
                        source.label(state.sources)),
            {{stack.location(), "the host calls"}, source.allocation_note()},
            fmt::format("They start at byte {} of {}. If you use them: does the grid cover every "
                        "element, with its size rounded up?",
                        grouped(gap - source.written), grouped(source.bytes))};
    });
}

// A buffer of 8 bytes with an unset end may also be a struct, so the source code has to confirm it.
void check_size_of_pointer(Runtime& state, const Region& source, u64 bytes) {
    if (bytes != sizeof(void*) || source.bytes != bytes || source.written == nullptr ||
        source.written[0] != well_defined || source.written[bytes - 1] == well_defined) {
        return;
    }
    const std::string label = source.label(state.sources);
    if (!label.starts_with('`')) return;
    const std::string name = label.substr(1, label.size() - 2);
    Location at{source.allocated_at.location().file, 0};
    for (const std::string& line : state.sources.lines_of(at.file)) {
        ++at.line;
        if (!takes_size_of(line, name)) continue;
        state.host_fault(
            FaultKind::invalid_copy,
            fmt::format("a copy of 8 bytes of {}, which holds a smaller value", label),
            fmt::format(
                "sizeof({0}) is the size of the pointer. The other bytes were never set, and "
                "overwrite what follows the host's variable. Use sizeof(*{0}).",
                name),
            {{at, "this gives 8"}});
        return;
    }
}

// A value such as 0x7f7f7f7f, whose bytes are all alike, gives what it seems to.
void warn_if_not_a_byte(Runtime& state, const char* call, int value) {
    const unsigned byte = static_cast<u8>(value);
    const unsigned repeated = byte * 0x0101'0101U;
    if ((value >= -128 && value <= 255) || repeated == static_cast<unsigned>(value)) return;
    const HostStack stack = host_stack();
    state.warnings.add({FaultKind::invalid_copy, stack.key(), 0}, [&] {
        return Diagnosis{
            fmt::format("{} is given {}, which does not fit in a byte", call, value),
            {{stack.location(), "the host calls"}},
            fmt::format(
                "It sets every byte to {:#04x}, so each int or float gets the bits {:#010x}. "
                "To fill an array with another value, use a kernel.",
                byte, repeated)};
    });
}

}  // namespace warpsim
