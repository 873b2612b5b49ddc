// Running other programs.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "system/files.hpp"

namespace course {

using Arguments = std::vector<std::string>;
using Seconds = std::chrono::duration<double>;

inline void append(Arguments& arguments, const Arguments& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
}

struct Command {
    Arguments arguments;
    Arguments environment;  // NAME=value, on top of this process's.
    fs::path folder;        // Empty: this process's working directory.
};

struct Exit {
    int status = 0;  // As a shell gives it: 128 + the signal, if one ended the program.
    int signal = 0;
    bool timed_out = false;
    std::string output;  // stdout and stderr together. Past `output_limit`, only its two ends.

    [[nodiscard]] bool succeeded() const { return status == 0 && !timed_out; }
};

inline constexpr std::size_t output_limit = std::size_t{64} * 1024;

// Thrown when the user stops this process while it waits for another, so that destructors run.
struct Interrupted : std::exception {
    explicit Interrupted(int number) : signal(number) {}
    int signal;
};

// While one lives, a request to stop is noted instead of obeyed, so that a child can be ended. The
// wait for that child, or for the next one, then throws Interrupted.
class DeferStop {
public:
    DeferStop();
    ~DeferStop();
    DeferStop(const DeferStop&) = delete;
    DeferStop& operator=(const DeferStop&) = delete;

private:
    std::array<struct sigaction, 3> previous_{};  // Of SIGINT, SIGTERM and SIGHUP.
};

// Is given output as it arrives, in pieces of any length.
using Listener = std::function<void(std::string_view)>;

// Runs a program that is not trusted to end: with no input, in a process group of its own, all of
// which is killed when the program ends or its time is up.
Exit run_captured(const Command& command, Seconds time_limit, const Listener& listener = {});

enum class Output { inherit, to_stderr };

// Runs a program on this process's terminal, for as long as it likes.
Exit run_attached(const Command& command, Output output = Output::inherit);

// Replaces this process.
[[noreturn]] void hand_over(const Command& command);

// The functions above are made of the next five parts, which are for other ways to wait.

// Runs `body` in a copy of this process, which exits with the result. The copy starts with the
// default handling of SIGTERM, and gets `death_signal` if this process ends first.
pid_t start_child(const std::function<int()>& body, int death_signal);

// The reading end, then the writing end.
std::array<int, 2> make_pipe();

// For a child: hands over in a process group of its own, with no input, printing to `output`.
[[noreturn]] void hand_over_captured(const Command& command, int output);

// From the status that waitpid gives.
Exit exit_of(int wait_status);

// Keeps the start and the end of a stream of any length.
class CappedOutput {
public:
    // Reads once from `descriptor`. Returns what read(2) did.
    long read_from(int descriptor, const Listener& listener = {});

    [[nodiscard]] std::size_t total() const { return total_; }
    [[nodiscard]] std::string text() const;

private:
    std::string text_;
    std::size_t total_ = 0;
};

// The variable's value, or `fallback` if it is unset or empty.
std::string environment_variable(const char* name, const std::string& fallback = "");

// The same for a whole number. Throws if the variable holds anything else.
unsigned long number_from_environment(const char* name, unsigned long fallback);

// How many jobs to run at once: CMAKE_BUILD_PARALLEL_LEVEL, or one for each core.
int job_count();

}  // namespace course
