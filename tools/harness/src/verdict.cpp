#include "course/verdict.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "course/catch.hpp"

// `course grade` links a fresh secret into each program, and believes no pass or skip without it.
extern "C" [[gnu::weak]] const char course_seal[];

namespace course {
namespace {

constexpr int skip_status = 77;

std::string path_in(const char* folder_variable, std::string_view file) {
    const char* folder = std::getenv(folder_variable);
    return fmt::format("{}/{}", folder != nullptr ? folder : ".", file);
}

}  // namespace

void fail(const std::string& message) {
    if (detail::failure_handler()) detail::failure_handler()(message);
    FAIL(message);
    std::abort();  // FAIL throws, but the compiler cannot tell.
}

void note(std::string_view message) { fmt::print("{}\n", message); }

void skip(std::string_view reason) {
    detail::record_event("skipped", reason);
    fmt::print("skipped: {}\n", reason);
    std::fflush(stdout);
    std::_Exit(skip_status);
}

void name_device(std::string_view name) { detail::record_event("device", name); }

bool on_gpu() {
    const char* value = std::getenv("COURSE_ON_GPU");
    return value != nullptr && std::string_view(value) == "1";
}

bool use_large_sizes() { return on_gpu() && std::getenv("COURSE_SMALL_SIZES") == nullptr; }

std::string source_path(std::string_view file) { return path_in("COURSE_SOURCE_DIR", file); }

std::string output_path(std::string_view file) { return path_in("COURSE_OUTPUT_DIR", file); }

void report_time(double milliseconds) {
    detail::record_event("time", fmt::format("{}", milliseconds));
}

void time_on_host(const std::function<void()>& work) {
    detail::report_median([&] {
        const auto start = std::chrono::steady_clock::now();
        work();
        const auto elapsed = std::chrono::steady_clock::now() - start;
        return std::chrono::duration<double, std::milli>(elapsed).count();
    });
}

namespace detail {

void record_event(std::string_view event, std::string_view text) {
    const char* path = std::getenv("COURSE_EVENTS");
    if (path == nullptr) return;
    std::string line = fmt::format("{} {}", event, text);
    std::replace(line.begin(), line.end(), '\n', ' ');
    if (course_seal != nullptr && (event == "passed" || event == "skipped")) {
        line.insert(0, course_seal);
    }
    std::ofstream(path, std::ios::app) << line + '\n';
}

std::function<void(const std::string&)>& failure_handler() {
    static std::function<void(const std::string&)> handler;
    return handler;
}

std::function<void()>& failure_hook() {
    static std::function<void()> hook;
    return hook;
}

void report_median(const std::function<double()>& measure) {
    measure();
    std::array<double, 9> times{};
    std::generate(times.begin(), times.end(), measure);
    std::sort(times.begin(), times.end());
    report_time(times[times.size() / 2]);
}

}  // namespace detail
}  // namespace course
