#include "grading/gpu_checks.hpp"

#include <fmt/format.h>

#include <vector>

#include "grading/grader.hpp"

namespace course {
namespace {

Outcome print_line(const Recipe& recipe, Outcome outcome, const std::string& text) {
    fmt::print("{}  {}: {}\n", badge(outcome), recipe.name, text);
    return outcome;
}

Outcome print_setback(const Recipe& recipe, const Verdict& verdict, const std::string& what) {
    if (verdict.outcome == Outcome::skipped) {
        return print_line(recipe, verdict.outcome, verdict.message);
    }
    fmt::print("{}", describe(verdict, fmt::format("{}: {}", recipe.name, what)));
    return verdict.outcome;
}

}  // namespace

Outcome sanitize_solution(const Recipe& recipe, const std::string& sanitizer) {
    const std::vector<Run> runs = select_runs(recipe, "gpu");
    if (runs.empty() || runs.front().gpu != "NVIDIA") {
        return print_line(recipe, Outcome::skipped, "It has no run on an NVIDIA GPU");
    }
    Grader grader(recipe, {recipe.solution_folder(), "solution"});
    Verdict verdict;
    std::string unable;
    for (const std::string tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
        Launch launch{.launcher = {sanitizer, "--tool", tool, "--error-exitcode", "9"},
                      .environment = {"COURSE_SMALL_SIZES=1"}};
        // Some tests provoke an error on purpose, and the others check every status themselves.
        if (tool == "memcheck")
            launch.launcher.insert(launch.launcher.end(), {"--report-api-errors", "no"});
        verdict = grader.grade(runs.front(), launch);
        // Not every tool can follow every feature, such as dynamic parallelism.
        if (verdict.message.find("is not supported by the selected tool") != std::string::npos) {
            unable += (unable.empty() ? "" : ", ") + tool;
        } else if (verdict.outcome != Outcome::passed) {
            return print_setback(recipe, verdict, "the solution under " + tool);
        }
    }
    if (!unable.empty()) {
        return print_line(
            recipe, Outcome::skipped,
            unable + " cannot check this solution; it is clean under the other tools");
    }
    return print_line(recipe, Outcome::passed,
                      "the solution is clean under all four tools, on " + verdict.device);
}

Outcome time_solution(const Recipe& recipe, std::vector<Timing>& timings) {
    const std::vector<Run> runs = select_runs(recipe, "gpu");
    if (runs.empty()) return print_line(recipe, Outcome::skipped, "It has no run on a GPU");
    const auto time = [&](const Answer& answer) {
        return Grader(recipe, answer).grade(runs.front(), {.tag = "[time]"});
    };

    const Verdict solution = time({recipe.solution_folder(), "solution"});
    if (solution.outcome != Outcome::passed) return print_setback(recipe, solution, "the solution");
    if (!solution.milliseconds) {
        return print_line(recipe, Outcome::failed, "Its [.time] case reports no time");
    }
    const Verdict starter = time({recipe.starter_folder(), "starter"});
    const auto record = [&](const char* variant, const Verdict& verdict) {
        if (verdict.outcome != Outcome::passed || !verdict.milliseconds) return;
        timings.push_back({.benchmark = recipe.name,
                           .device = verdict.device,
                           .variant = variant,
                           .device_time = {.seconds = *verdict.milliseconds / 1e3}});
    };
    record("starter", starter);
    record("solution", solution);

    const std::string comparison =
        starter.outcome == Outcome::passed && starter.milliseconds
            ? fmt::format("starter {:.4g} ms, ratio {:.2f}", *starter.milliseconds,
                          *starter.milliseconds / *solution.milliseconds)
            : "the starter's result is wrong";
    return print_line(recipe, Outcome::passed,
                      fmt::format("solution {:.4g} ms, {}, on {}", *solution.milliseconds,
                                  comparison, solution.device));
}

}  // namespace course
