#include "grading/machine_failure.hpp"

#include <fmt/format.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <utility>

#include "build/builder.hpp"
#include "system/text.hpp"

namespace course {
namespace {

// A compiler deletes its temporary files when it fails, so a full disk does not stay quite full.
constexpr std::uintmax_t least_free_mib = 100;

constexpr const char* free_space = "Delete some files, or set TMPDIR to a folder on another disk.";
constexpr const char* free_memory = "Close some programs, or give your container more memory.";

// What g++, nvcc and the linker print in English, and the cure for each.
constexpr std::array<std::pair<const char*, const char*>, 7> compiler_failures = {{
    {"No space left on device", free_space},
    {"Disk quota exceeded", free_space},
    {"Killed signal terminated program", free_memory},
    {"died due to signal 9", free_memory},
    {"virtual memory exhausted", free_memory},
    {"out of memory allocating", free_memory},
    {compiler_timeout_message, "On a very slow machine, COURSE_TIME_FACTOR=3 triples the limit."},
}};

[[noreturn]] void give_no_verdict(const std::string& cause, const char* cure,
                                  const std::string& output) {
    const std::string shown =
        trim(output).empty() ? "" : "\n\n" + indent(first_lines(output, 12), "    ");
    throw std::runtime_error(
        fmt::format("{}\nThis may be a problem of the machine and not of the answer, so there is "
                    "no verdict.\n{}{}",
                    cause, cure, shown));
}

}  // namespace

void require_disk_space(const fs::path& scratch, const std::string& output) {
    const std::uintmax_t free_mib = fs::space(scratch).available >> 20;
    if (free_mib >= least_free_mib) return;
    give_no_verdict(fmt::format("{} has only {} MiB free, and a check needs {} MiB.",
                                scratch.parent_path().string(), free_mib, least_free_mib),
                    free_space, output);
}

void require_working_compiler(const std::string& output) {
    for (const auto& [sign, cure] : compiler_failures) {
        if (output.find(sign) == std::string::npos) continue;
        give_no_verdict("the compiler could not finish.", cure, output);
    }
}

void require_not_killed(const Exit& exit) {
    if (exit.signal != SIGKILL || exit.timed_out) return;
    give_no_verdict("the test was killed. Linux does that when memory runs out.",
                    "Check how much memory your code allocates. If that is not much, close some "
                    "programs.",
                    exit.output);
}

}  // namespace course
