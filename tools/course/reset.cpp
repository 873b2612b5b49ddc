// `course reset`: brings back what the student was given, and keeps a copy of what it replaces.
#include <fmt/format.h>

#include <map>

#include "commands.hpp"
#include "route.hpp"
#include "system/process.hpp"
#include "system/text.hpp"

namespace course {
namespace {

// Making a folder either succeeds or finds it taken, so two resets never share one.
fs::path new_numbered_folder(const fs::path& parent) {
    fs::create_directories(parent);
    for (std::size_t number = list_folder(parent).size() + 1;; ++number) {
        fs::path folder = parent / std::to_string(number);
        if (!fs::exists(folder) && fs::create_directory(folder)) return folder;
    }
}

// The course has no second copy of an exercise's task and headers, so they come from git.
void restore_deleted_files(const Recipe& exercise) {
    const auto git = [&](const Arguments& arguments) {
        Command command{{"git"}, {}, exercise.student_folder()};
        append(command.arguments, arguments);
        return run_captured(command, std::chrono::minutes(1));
    };
    std::string revision = "HEAD";
    if (!git({"cat-file", "-e", "HEAD:./README.md"}).succeeded()) {  // The deletion was committed.
        revision = trim(git({"rev-list", "-1", "HEAD", "--", "README.md"}).output) + '^';
    }
    const Exit listing = git({"ls-tree", "-r", "-z", "--name-only", revision});
    for (const std::string& file : split(listing.succeeded() ? listing.output : "", '\0')) {
        if (fs::exists(exercise.student_folder() / file)) continue;
        if (git({"restore", "--source", revision, "--", file}).succeeded()) {
            fmt::print("{} was deleted, and is back.\n", file);
        }
    }
    if (!fs::exists(exercise.student_folder() / "README.md")) {
        fmt::print(
            "git has no copy of the other files in {}. Take them from a new copy of the "
            "course.\n",
            shorten_paths(exercise.student_folder().string()));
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
    restore_deleted_files(exercise);
    fmt::print("{} is {}.\n", exercise.name,
               starters.empty() ? "already the starter" : "the starter again");
}

}  // namespace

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
