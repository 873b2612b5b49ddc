#include "workspace.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>

#include "system/process.hpp"
#include "system/text.hpp"

namespace course {
namespace {

// Shows a build's steps on stderr and nothing else, so a build with no work to do is silent.
class BuildProgress {
public:
    BuildProgress() = default;
    BuildProgress(const BuildProgress&) = delete;
    BuildProgress& operator=(const BuildProgress&) = delete;
    ~BuildProgress() {
        if (terminal_ && shown_) std::fputs("\r\x1b[K", stderr);
    }

    void add(std::string_view piece) {
        for (const char letter : piece) {
            if (letter != '\n') {
                line_ += letter;
                continue;
            }
            if (const std::size_t end = line_.find("] Building "); end != std::string::npos) {
                const std::string step = fmt::format("{} Building {}", line_.substr(0, end + 1),
                                                     fs::path(line_).stem().string());
                std::fputs((terminal_ ? "\r\x1b[K" + step : step + '\n').c_str(), stderr);
                shown_ = true;
            }
            line_.clear();
        }
    }

private:
    bool terminal_ = isatty(STDERR_FILENO) != 0;
    bool shown_ = false;
    std::string line_;
};

fs::file_time_type modified(const fs::path& path) {
    std::error_code absent;
    return fs::last_write_time(path, absent);
}

bool is_named(const Recipe& exercise, const std::string& name) {
    const std::string number = exercise.chapter.substr(0, exercise.chapter.find('-'));
    return name == exercise.name || name == exercise.chapter || name == number ||
           '0' + name == number;
}

bool is_at(const Recipe& exercise, const fs::path& path) {
    const fs::path folder = exercise.student_folder();
    std::error_code absent;
    return fs::equivalent(path, folder, absent) ||
           fs::equivalent(path, folder.parent_path(), absent) ||
           (fs::is_regular_file(path, absent) &&
            fs::equivalent(fs::absolute(path).parent_path(), folder, absent));
}

}  // namespace

Workspace::Workspace(fs::path build_folder) : build_folder_(std::move(build_folder)) { load(); }

void Workspace::load() {
    const auto entry = nlohmann::json::parse(read_file(build_folder_ / "catalog.json"));
    catalog_ = {.root = entry.at("root").get<std::string>(),
                .cmake = entry.at("cmake"),
                .ctest = entry.at("ctest"),
                .cuda_missing = entry.at("cuda_missing"),
                .nvcc = entry.at("nvcc"),
                .warpsim_nvcc = entry.at("warpsim_nvcc")};
    for (const std::string name : entry.at("exercises")) {
        catalog_.exercises.push_back(load_recipe(build_folder_ / "recipes" / (name + ".json")));
    }
}

std::vector<Recipe> Workspace::find(const std::vector<std::string>& names) const {
    std::vector<Recipe> found;
    std::vector<std::string> known;
    for (const Recipe& exercise : catalog_.exercises) {
        known.insert(known.end(), {exercise.name, exercise.chapter});
    }
    for (const std::string& name : names) {
        const std::size_t before = found.size();
        for (const Recipe& exercise : catalog_.exercises) {
            if (is_named(exercise, name) || is_at(exercise, name)) found.push_back(exercise);
        }
        if (found.size() > before) continue;
        const std::string guess = nearest(name, known);
        throw std::runtime_error(fmt::format(
            "there is no exercise '{}'. {}", name,
            guess.empty() ? "./course list shows them all." : "Did you mean " + guess + "?"));
    }
    return found;
}

void Workspace::run_cmake(const Arguments& arguments) {
    Command command{{catalog_.cmake}};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    const FileLock lock(build_folder_ / ".lock");
    const Exit exit = [&] {
        BuildProgress progress;
        return run_captured(command, std::chrono::hours(24),
                            [&](std::string_view piece) { progress.add(piece); });
    }();
    if (!exit.succeeded()) {
        std::fputs(exit.output.c_str(), stderr);
        throw std::runtime_error("the build failed; its messages are above");
    }
}

void Workspace::build(const std::vector<std::string>& targets) {
    if (catalog_.cmake.empty()) return;  // An installation, whose programs are already built.
    Arguments arguments = {"--build", build_folder_.string(), "--parallel", job_count(),
                           "--target"};
    arguments.insert(arguments.end(), targets.begin(), targets.end());
    run_cmake(arguments);
}

void Workspace::look_again() {
    if (catalog_.cmake.empty()) return;
    run_cmake({build_folder_.string()});
    load();
}

// True if that changed what is on the machine.
bool Workspace::install(const std::string& group) const {
    // ./course has seen to the first two, and SYCL is too large to install unasked.
    if (group.empty() || group == "core" || group == "cuda" || group == "sycl") return false;
    const fs::path stamp = catalog_.root / ".toolchains" / "stamp";
    const fs::file_time_type before = modified(stamp);
    // If it fails it says why, and the exercise is then a skip.
    run_attached({{(catalog_.root / "tools/setup/install").string(), group}}, Output::to_stderr);
    return modified(stamp) != before;
}

Recipe Workspace::prepare(const Recipe& exercise) {
    const std::string name = exercise.name;
    // The student may have installed the missing piece by hand since CMake last looked.
    const bool incomplete =
        std::any_of(exercise.runs.begin(), exercise.runs.end(), [&](const Run& run) {
            return !run.missing.empty() && (!run.needs_gpu() || exercise.runs.size() == 1);
        });
    if (install(exercise.group) || incomplete) look_again();
    build({"exercise-" + name});
    return load_recipe(build_folder_ / "recipes" / (name + ".json"));
}

std::string job_count() {
    return environment_variable("CMAKE_BUILD_PARALLEL_LEVEL",
                                std::to_string(std::max(1U, std::thread::hardware_concurrency())));
}

}  // namespace course
