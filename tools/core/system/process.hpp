// Running other programs.
#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "system/files.hpp"

namespace course {

struct Command {
    std::vector<std::string> arguments;
    std::vector<std::string> environment;  // NAME=value, on top of this process's.
    fs::path folder;                       // Empty: this process's working directory.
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

// Is given output as it arrives, in pieces of any length.
using Listener = std::function<void(std::string_view)>;

// Runs a program that is not trusted to end: with no input, in a process group of its own, all of
// which is killed when the program ends or its time is up.
Exit run_captured(const Command& command, std::chrono::duration<double> time_limit,
                  const Listener& listener = {});

enum class Output { inherit, to_stderr };

// Runs a program on this process's terminal, for as long as it likes.
Exit run_attached(const Command& command, Output output = Output::inherit);

// Replaces this process.
[[noreturn]] void hand_over(const Command& command);

// The variable's value, or `fallback` if it is unset or empty.
std::string environment_variable(const char* name, const std::string& fallback = "");

}  // namespace course
