#include "system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <system_error>

namespace course {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int cannot_run_status = 127;
constexpr std::array stop_signals = {SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t stop_signal = 0;

// While one lives, a request to stop is noted instead of obeyed, so that the child can be ended.
class DeferStop {
public:
    DeferStop() {
        struct sigaction action {};
        action.sa_handler = [](int signal) { stop_signal = signal; };
        for (std::size_t index = 0; index < stop_signals.size(); ++index) {
            sigaction(stop_signals.at(index), nullptr, &previous_.at(index));
            const bool ignored = previous_.at(index).sa_handler == SIG_IGN;  // As under nohup.
            if (!ignored) sigaction(stop_signals.at(index), &action, nullptr);
        }
    }
    ~DeferStop() {
        for (std::size_t index = 0; index < stop_signals.size(); ++index) {
            sigaction(stop_signals.at(index), &previous_.at(index), nullptr);
        }
    }
    DeferStop(const DeferStop&) = delete;
    DeferStop& operator=(const DeferStop&) = delete;

private:
    std::array<struct sigaction, stop_signals.size()> previous_{};
};

// Keeps the start and the end of a stream of any length.
class CappedOutput {
public:
    // Reads once from `descriptor`. False at the end of the stream.
    bool read_from(int descriptor, const Listener& listener) {
        std::array<char, 16384> buffer{};
        const ssize_t count = read(descriptor, buffer.data(), buffer.size());
        if (count <= 0) return count < 0 && errno == EINTR;
        const std::string_view piece(buffer.data(), static_cast<std::size_t>(count));
        if (listener) listener(piece);
        text_ += piece;
        if (text_.size() > output_limit) {
            text_.erase(output_limit / 2, text_.size() - output_limit);
            cut_ = true;
        }
        return true;
    }

    [[nodiscard]] std::string text() const {
        return cut_ ? std::string(text_).insert(output_limit / 2, "\n[output cut]\n") : text_;
    }

private:
    std::string text_;
    bool cut_ = false;
};

bool readable(int descriptor, int milliseconds) {
    pollfd entry{descriptor, POLLIN, 0};
    return poll(&entry, 1, milliseconds) > 0;
}

// Leaves the child to be collected, so that its id cannot pass to another process meanwhile.
bool has_ended(pid_t child) {
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid == child;
}

// Asks first: build tools and mpirun keep their children in other groups, and must end those.
void end_group(pid_t child) {
    kill(-child, SIGTERM);
    const auto deadline = Clock::now() + std::chrono::seconds(2);
    while (!has_ended(child) && Clock::now() < deadline) usleep(1000);
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
}

Exit collect(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
        if (stop_signal != 0) kill(child, stop_signal);
    }
    if (stop_signal != 0) throw Interrupted(stop_signal);
    if (WIFSIGNALED(status)) return {.status = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
    return {.status = WEXITSTATUS(status)};
}

pid_t start_child() {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    return child;
}

}  // namespace

void hand_over(const Command& command) {
    for (const std::string& setting : command.environment) {
        const std::size_t equals = setting.find('=');
        setenv(setting.substr(0, equals).c_str(), setting.substr(equals + 1).c_str(), 1);
    }
    std::vector<std::string> arguments = command.arguments;
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    std::fflush(nullptr);
    if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
        execvp(pointers.front(), pointers.data());
    }
    fmt::print(stderr, "cannot run {}: {}\n", arguments.front(), std::strerror(errno));
    std::_Exit(cannot_run_status);
}

Exit run_captured(const Command& command, std::chrono::duration<double> time_limit,
                  const Listener& listener) {
    const DeferStop defer_stop;
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    const auto [reader, writer] = ends;
    const pid_t child = start_child();
    if (child == 0) {
        setpgid(0, 0);
        const rlimit no_core_file{0, 0};
        setrlimit(RLIMIT_CORE, &no_core_file);
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(writer, STDOUT_FILENO);
        dup2(writer, STDERR_FILENO);
        hand_over(command);
    }
    setpgid(child, child);  // Here too, since either process may get there first.
    close(writer);

    const auto deadline = Clock::now() + time_limit;
    CappedOutput output;
    bool stream_open = true;
    bool timed_out = false;
    while (!has_ended(child) && !timed_out && stop_signal == 0) {
        if (!stream_open) {
            usleep(1000);
        } else if (readable(reader, 50)) {
            stream_open = output.read_from(reader, listener);
        }
        timed_out = Clock::now() > deadline && !has_ended(child);
    }
    end_group(child);
    // A process that left the group could go on writing, so the draining has a deadline too.
    const auto drained = Clock::now() + std::chrono::seconds(1);
    while (stream_open && readable(reader, 0) && Clock::now() < drained) {
        stream_open = output.read_from(reader, listener);
    }
    close(reader);

    Exit exit = collect(child);
    exit.timed_out = timed_out;
    exit.output = output.text();
    return exit;
}

Exit run_attached(const Command& command, Output output) {
    const DeferStop defer_stop;
    const pid_t child = start_child();
    if (child == 0) {
        if (output == Output::to_stderr) dup2(STDERR_FILENO, STDOUT_FILENO);
        hand_over(command);
    }
    return collect(child);
}

std::string environment_variable(const char* name, const std::string& fallback) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace course
