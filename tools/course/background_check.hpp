// A check of the student's files in a process of its own, so that keys and saves are still heard.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "grading/verdict.hpp"

namespace course {

class BackgroundCheck {
public:
    struct Result {
        std::optional<Outcome> outcome;  // None if the check itself went wrong.
        std::string text;
    };

    // `check` prints what it finds.
    explicit BackgroundCheck(const std::function<Outcome()>& check);
    ~BackgroundCheck();  // Ends the check, with its compilers and tests, if it is still running.
    BackgroundCheck(const BackgroundCheck&) = delete;
    BackgroundCheck& operator=(const BackgroundCheck&) = delete;

    // Does not wait. Gives a value once.
    std::optional<Result> result();

private:
    ScratchFolder scratch_;
    pid_t child_ = 0;
};

}  // namespace course
