#include "system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <system_error>
#include <thread>

namespace course {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int cannot_run_status = 127;
constexpr std::array stop_signals = {SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t stop_signal = 0;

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
    return exit_of(status);
}

}  // namespace

DeferStop::DeferStop() {
    struct sigaction action {};
    action.sa_handler = [](int signal) { stop_signal = signal; };
    for (std::size_t index = 0; index < stop_signals.size(); ++index) {
        sigaction(stop_signals.at(index), nullptr, &previous_.at(index));
        const bool ignored = previous_.at(index).sa_handler == SIG_IGN;  // As under nohup.
        if (!ignored) sigaction(stop_signals.at(index), &action, nullptr);
    }
}

DeferStop::~DeferStop() {
    for (std::size_t index = 0; index < stop_signals.size(); ++index) {
        sigaction(stop_signals.at(index), &previous_.at(index), nullptr);
    }
}

long CappedOutput::read_from(int descriptor, const Listener& listener) {
    std::array<char, output_limit> buffer{};
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count <= 0) return count;
    const std::string_view piece(buffer.data(), static_cast<std::size_t>(count));
    if (listener) listener(piece);
    total_ += piece.size();
    text_ += piece;
    if (text_.size() > output_limit) text_.erase(output_limit / 2, text_.size() - output_limit);
    return count;
}

std::string CappedOutput::text() const {
    if (total_ <= output_limit) return text_;
    return std::string(text_).insert(output_limit / 2, "\n[output cut]\n");
}

Exit exit_of(int wait_status) {
    if (!WIFSIGNALED(wait_status)) return {.status = WEXITSTATUS(wait_status)};
    return {.status = 128 + WTERMSIG(wait_status), .signal = WTERMSIG(wait_status)};
}

std::array<int, 2> make_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    return ends;
}

pid_t start_child(const std::function<int()>& body, int death_signal) {
    std::fflush(nullptr);
    // Blocked until the child has dropped this process's handler, which would only note the signal.
    sigset_t terminate;
    sigset_t before;
    sigemptyset(&terminate);
    sigaddset(&terminate, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &terminate, &before);
    const pid_t child = fork();
    const int error = errno;
    if (child == 0) std::signal(SIGTERM, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (child < 0)
        throw std::system_error(error, std::generic_category(), "cannot start a process");
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, death_signal);
    const int status = body();
    std::fflush(nullptr);
    std::_Exit(status);
}

void hand_over_captured(const Command& command, int output) {
    setpgid(0, 0);
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    hand_over(command);
}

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

Exit run_captured(const Command& command, Seconds time_limit, const Listener& listener) {
    const DeferStop defer_stop;
    const std::array<int, 2> ends = make_pipe();
    const int reader = ends[0];
    const pid_t child =
        start_child([&]() -> int { hand_over_captured(command, ends[1]); }, SIGKILL);
    setpgid(child, child);  // Here too, since either process may get there first.
    close(ends[1]);

    const auto deadline = Clock::now() + time_limit;
    CappedOutput output;
    const auto read_more = [&] {
        const long count = output.read_from(reader, listener);
        return count > 0 || (count < 0 && errno == EINTR);
    };
    bool stream_open = true;
    bool timed_out = false;
    while (!has_ended(child) && !timed_out && stop_signal == 0) {
        if (!stream_open) {
            usleep(1000);
        } else if (readable(reader, 50)) {
            stream_open = read_more();
        }
        timed_out = Clock::now() > deadline && !has_ended(child);
    }
    end_group(child);
    // A process that left the group could go on writing, so the draining has a deadline too.
    const auto drained = Clock::now() + std::chrono::seconds(1);
    while (stream_open && readable(reader, 0) && Clock::now() < drained) {
        stream_open = read_more();
    }
    close(reader);

    Exit exit = collect(child);
    exit.timed_out = timed_out;
    exit.output = output.text();
    return exit;
}

Exit run_attached(const Command& command, Output output) {
    const DeferStop defer_stop;
    const auto become_command = [&]() -> int {
        if (output == Output::to_stderr) dup2(STDERR_FILENO, STDOUT_FILENO);
        hand_over(command);
    };
    return collect(start_child(become_command, SIGKILL));
}

std::string environment_variable(const char* name, const std::string& fallback) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : fallback;
}

unsigned long number_from_environment(const char* name, unsigned long fallback) {
    const std::string text = environment_variable(name);
    if (text.empty()) return fallback;
    unsigned long number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw std::runtime_error(
            fmt::format("{} is '{}', which is not a whole number", name, text));
    }
    return number;
}

int job_count() {
    const unsigned long jobs =
        number_from_environment("CMAKE_BUILD_PARALLEL_LEVEL", std::thread::hardware_concurrency());
    return static_cast<int>(std::max(1UL, jobs));
}

}  // namespace course
