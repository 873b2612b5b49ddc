#include "background_check.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "system/process.hpp"
#include "system/text.hpp"
#include "terminal.hpp"

namespace course {
namespace {

constexpr int broken_check_status = 2;

int check_in_child(const std::function<Outcome()>& check, const fs::path& scratch) {
    Keyboard::disown();
    setpgid(0, 0);  // Ctrl-C and Ctrl-Z are for the parent to answer.
    setenv("TMPDIR", scratch.c_str(), 1);
    dup2(open((scratch / "output").c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    try {
        return exit_status(check());
    } catch (const std::exception& error) {
        std::printf("The check could not run: %s\n", error.what());
        return broken_check_status;
    }
}

// The child wrote to a file, so without colour. Only its headings start in the first column.
std::string with_badges(const std::string& text) {
    std::string painted;
    for (std::string line : split_lines(text)) {
        if (line.starts_with('[') && line.find("] Building ") != std::string::npos) continue;
        if (line.starts_with("PASS  ")) line.replace(0, 4, badge(Outcome::passed));
        if (line.starts_with("SKIP  ")) line.replace(0, 4, badge(Outcome::skipped));
        if (line.starts_with("FAIL  ")) line.replace(0, 4, badge(Outcome::failed));
        painted += line + '\n';
    }
    return painted;
}

}  // namespace

BackgroundCheck::BackgroundCheck(const std::function<Outcome()>& check) {
    write_file(scratch_.path() / "output", "");
    child_ = start_child([&] { return check_in_child(check, scratch_.path()); }, SIGTERM);
}

BackgroundCheck::~BackgroundCheck() {
    if (child_ <= 0) return;
    kill(child_, SIGTERM);
    while (waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::optional<BackgroundCheck::Result> BackgroundCheck::result() {
    int status = 0;
    if (child_ <= 0 || waitpid(child_, &status, WNOHANG) != child_) return std::nullopt;
    child_ = 0;
    Result result{.text = with_badges(read_file(scratch_.path() / "output"))};
    for (const Outcome outcome : {Outcome::passed, Outcome::skipped, Outcome::failed}) {
        if (WIFEXITED(status) && WEXITSTATUS(status) == exit_status(outcome)) {
            result.outcome = outcome;
        }
    }
    if (result.text.empty()) result.text = "The check was stopped before it had a verdict.\n";
    return result;
}

}  // namespace course
