// A throw-away course, a folder of hand-ins, and the real `course grade` to run on them.
#pragma once

#include <string>
#include <vector>

#include "checkout.hpp"

namespace course {

// Ends the program as a skip if this machine cannot make a sandbox.
void require_sandbox();

class Classroom {
public:
    explicit Classroom(const std::vector<std::string>& exercises = {"roofline"});

    [[nodiscard]] const Checkout& checkout() const { return checkout_; }
    [[nodiscard]] fs::path hand_ins() const { return checkout_.root() / "hand ins"; }
    [[nodiscard]] fs::path out() const { return checkout_.root() / "notes \"$finales\""; }

    // Answers to roofline.
    [[nodiscard]] std::string right() const { return checkout_.solution("roofline"); }
    [[nodiscard]] std::string wrong() const;
    [[nodiscard]] std::string starter() const;

    void hand_in(const fs::path& path, const std::string& content) const;

    // With only the options given.
    [[nodiscard]] Command command(const Arguments& options) const;

    // In the sandbox if the machine has one, and else with --no-sandbox.
    [[nodiscard]] Exit grade(Arguments options = {}, const Listener& listener = {}) const;

    // The same, and it must succeed. Gives what it printed.
    std::string graded(const Arguments& options = {}) const;  // NOLINT(modernize-use-nodiscard)

    // The student's row of statuses.csv, after the name.
    [[nodiscard]] std::string status(const std::string& student) const;
    [[nodiscard]] std::string feedback(const std::string& student) const;

private:
    Checkout checkout_;
};

// Runs `statements` before main, as a part of `answer`.
std::string running(const std::string& statements, const std::string& answer);

}  // namespace course
