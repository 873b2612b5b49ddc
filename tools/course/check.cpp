// `course` and `course check`: grading the student's files, and saying what comes next.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <set>

#include "commands.hpp"
#include "editor.hpp"
#include "grading/grader.hpp"
#include "route.hpp"
#include "system/colour.hpp"

namespace course {
namespace {

Outcome check(Workspace& workspace, Progress& progress, const Recipe& listed,
              const std::string& device) {
    const Recipe exercise = workspace.prepare(listed);
    update_compile_commands(workspace);
    const std::string checked = fingerprint(exercise);
    const Outcome outcome = check_student(exercise, device);
    std::fflush(stdout);

    // A pass counts only if it took in every run that needs no GPU: those grade how the code works.
    const std::vector<Run> chosen = select_runs(exercise, device);
    const bool complete =
        !chosen.empty() && std::count_if(chosen.begin(), chosen.end(), [](const Run& run) {
                               return !run.needs_gpu();
                           }) == std::ssize(select_runs(exercise, "sim"));
    if (complete || (outcome != Outcome::passed && outcome != Outcome::skipped)) {
        progress.record(exercise, checked, outcome);
    } else if (outcome == Outcome::passed) {
        fmt::print("That was one device. For the whole grade, leave out --device.\n");
    }
    return outcome;
}

void print_next_step(const Recipe& exercise, bool introduce) {
    fmt::print(
        "Next: {}{}\n\n{}    run    ./course, or ./course watch to check on every save\n"
        "    stuck? ./course hint\n",
        paint(exercise.name, Colour::bold), exercise.optional ? " (optional)" : "",
        directions(exercise, introduce));
}

void print_progress(const Workspace& workspace, const Progress& progress) {
    std::string bar;
    std::string chapter;
    for (const Recipe& exercise : workspace.catalog().exercises) {
        if (!chapter.empty() && exercise.chapter != chapter) bar += ' ';
        chapter = exercise.chapter;
        const Status status = progress.status(exercise);
        bar += status == Status::passed ? '#' : (status == Status::skipped ? '-' : '.');
    }
    fmt::print("{}\n[{}]\n\n", tally(workspace, progress), bar);
}

void print_note(const Recipe& exercise) {
    if (fs::exists(exercise.solution_folder() / "README.md")) {
        fmt::print("Our solution, and why it works: ./course explain {}\n", exercise.name);
    }
}

}  // namespace

int resume_command(Workspace& workspace) {
    Progress progress(workspace.catalog().root);
    std::set<std::string> skipped;
    std::optional<Recipe> exercise = current_exercise(workspace, progress);
    Outcome outcome = Outcome::skipped;
    while (exercise && outcome == Outcome::skipped) {
        outcome = check(workspace, progress, *exercise, "");
        if (outcome == Outcome::skipped) skipped.insert(exercise->name);
        if (outcome == Outcome::passed) {
            print_note(*exercise);
            fmt::print("\n");
        }
        exercise = current_exercise(workspace, progress, skipped);
    }

    print_progress(workspace, progress);
    if (exercise) {
        print_next_step(*exercise, progress.status(*exercise) == Status::todo);
    } else {
        fmt::print("You have passed every exercise that this machine can check.\n");
    }
    return 0;
}

int check_command(Workspace& workspace, const CheckOptions& options) {
    Progress progress(workspace.catalog().root);
    std::vector<Recipe> exercises =
        options.all ? workspace.catalog().exercises : workspace.find(options.names);
    if (exercises.empty()) {
        const std::optional<Recipe> current = current_exercise(workspace, progress);
        if (!current) {
            fmt::print("No exercise is left to do. To check one again, name it.\n");
            return 0;
        }
        exercises.push_back(*current);
    }

    std::size_t passed = 0;
    std::size_t skipped = 0;
    for (const Recipe& exercise : exercises) {
        const Outcome outcome = check(workspace, progress, exercise, options.device);
        passed += outcome == Outcome::passed ? 1 : 0;
        skipped += outcome == Outcome::skipped ? 1 : 0;
    }
    if (exercises.size() > 1) {
        fmt::print("{} passed, {} failed, {} skipped\n", passed,
                   exercises.size() - passed - skipped, skipped);
    } else if (passed == 1) {
        print_note(exercises.front());
    }
    return passed == exercises.size() ? 0 : 1;
}

}  // namespace course
