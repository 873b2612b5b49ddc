#include "schedule.hpp"

#include <fmt/format.h>

#include <chrono>

#include "system/process.hpp"
#include "system/text.hpp"

namespace course::grade {
namespace {

std::string cmake_string(const fs::path& path) {
    const std::string text = replace_all(replace_all(path.string(), "\\", "\\\\"), "\"", "\\\"");
    return '"' + replace_all(text, "$", "\\$") + '"';
}

}  // namespace

// Nothing that a student named or wrote goes into this file.
void write_tests(const Catalog& course, const State& state, const std::vector<Job>& jobs,
                 const fs::path& folder) {
    std::string text;
    for (const Job& job : jobs) {
        text +=
            fmt::format("add_test({3} {0} answer {1} {2} {3})\n", cmake_string(job_program(course)),
                        cmake_string(state.folder), job.plan, job.answer);
    }
    write_file(folder / "CTestTestfile.cmake", text);
}

Progress::Progress(State state, std::vector<Job> jobs)
    : state_(std::move(state)), waiting_(std::move(jobs)), total_(waiting_.size()) {}

void Progress::update() {
    std::erase_if(waiting_, [&](const Job& job) {
        const std::optional<Result> result = state_.load(job.plan, job.answer);
        if (!result) return false;
        fmt::print(stderr, "[{}/{}] {}: {}\n", ++done_, total_, job.label, name_of(result->status));
        return true;
    });
}

void run_here(const Catalog& course, const State& state, const std::vector<Job>& jobs,
              int parallel) {
    const fs::path folder = state.folder / "ctest";
    fs::remove_all(folder);
    write_tests(course, state, jobs, folder);
    Progress progress(state, jobs);
    // Each job keeps its own time, so ctest's limit is put out of the way.
    const Command ctest{{course.ctest, "--parallel", std::to_string(parallel), "--timeout", "86400",
                         "--output-on-failure"},
                        {},
                        folder};
    const Exit exit = run_captured(ctest, std::chrono::hours(24 * 365),
                                   [&](std::string_view /*piece*/) { progress.update(); });
    progress.update();
    write_file(state.folder / "logs/ctest.log", exit.output);
}

}  // namespace course::grade
