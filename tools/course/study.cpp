// `course hint`, `explain`, `jump` and `reset`.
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

// Making a folder either succeeds or finds it taken, so two resets never share one.
fs::path new_numbered_folder(const fs::path& parent) {
    fs::create_directories(parent);
    for (std::size_t number = list_folder(parent).size() + 1;; ++number) {
        fs::path folder = parent / std::to_string(number);
        if (!fs::exists(folder) && fs::create_directory(folder)) return folder;
    }
}

void reset_exercise(const Recipe& exercise, Progress& progress) {
    std::map<std::string, std::string> starters;  // Of the files that differ from theirs.
    fs::path kept;
    for (const std::string& file : exercise.files) {
        const fs::path own = exercise.student_folder() / file;
        const std::string starter = read_file(exercise.starter_folder() / file);
        if (fs::exists(own)) {
            const std::string work = read_file(own);
            if (work == starter) continue;
            if (kept.empty()) {
                kept = new_numbered_folder(exercise.root / ".course" / "kept" / exercise.name);
            }
            write_file(kept / file, work);
            fmt::print("Your {} is kept as {}\n", file, shorten_paths((kept / file).string()));
        }
        starters[file] = starter;
    }
    // Only now that every copy is safe.
    for (const auto& [file, starter] : starters) {
        write_file(exercise.student_folder() / file, starter);
    }
    progress.forget_hints(exercise);
    fmt::print("{} is {}.\n", exercise.name,
               starters.empty() ? "already the starter" : "the starter again");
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

int reset_command(const Workspace& workspace, const std::vector<std::string>& names) {
    Progress progress(workspace.catalog().root);
    for (const Recipe& exercise : names.empty()
                                      ? std::vector{choose_exercise(workspace, progress, "")}
                                      : workspace.find(names)) {
        reset_exercise(exercise, progress);
    }
    return 0;
}

}  // namespace course
