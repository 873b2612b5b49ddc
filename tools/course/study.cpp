// `course hint`, `explain` and `jump`.
#include <fmt/format.h>

#include <stdexcept>

#include "commands.hpp"
#include "editor.hpp"
#include "notes.hpp"
#include "route.hpp"

namespace course {
namespace {

// The latest pass if it still stands, else the furthest, else the current exercise.
Recipe exercise_to_explain(const Workspace& workspace, const Progress& progress) {
    std::optional<Recipe> furthest;
    for (const Recipe& exercise : workspace.catalog().exercises) {
        if (progress.status(exercise) != Status::passed) continue;
        if (exercise.name == progress.last_passed()) return exercise;
        furthest = exercise;
    }
    return furthest ? *furthest : choose_exercise(workspace, progress, "");
}

}  // namespace

int hint_command(const Workspace& workspace, const std::string& name) {
    Progress progress(workspace.catalog().root);
    fmt::print("{}", next_hint(choose_exercise(workspace, progress, name), progress));
    return 0;
}

int explain_command(const Workspace& workspace, const std::string& name) {
    const Progress progress(workspace.catalog().root);
    const Recipe exercise = name.empty() ? exercise_to_explain(workspace, progress)
                                         : choose_exercise(workspace, progress, name);
    if (const std::string reason = why_unexplained(exercise, progress); !reason.empty()) {
        throw std::runtime_error(reason);
    }
    fmt::print("{}", explanation(exercise));
    return 0;
}

int jump_command(const Workspace& workspace, const std::string& name) {
    Progress progress(workspace.catalog().root);
    const Recipe exercise = choose_exercise(workspace, progress, name);
    progress.move_to(exercise);
    update_compile_commands(workspace);
    fmt::print("Now at {}, in {}.\n\n{}", exercise.name, exercise.chapter,
               directions(exercise, true));
    const Status status = progress.status(exercise);
    if (status == Status::passed) {
        fmt::print(
            "\nYou have passed it, so ./course goes on from here. To do it again: "
            "./course reset {}\n",
            exercise.name);
    } else if (status == Status::skipped) {
        fmt::print(
            "\nThis machine cannot check it, so ./course goes on from here. For the "
            "reason: ./course doctor\n");
    } else {
        fmt::print("    run    ./course watch\n");
    }
    return 0;
}

}  // namespace course
