// A throw-away checkout with a few real exercises, at a path with spaces and accents in it.
// Its build folder borrows the real one's tests, so nothing but answers is ever compiled.
#pragma once

#include <course/catch.hpp>
#include <string>
#include <vector>

#include "workspace/workspace.hpp"

namespace course {

using Catch::Matchers::ContainsSubstring;

class Checkout {
public:
    // An exercise is "NAME", or "COPY=NAME" for one more of the same under another name.
    explicit Checkout(const std::vector<std::string>& exercises);

    [[nodiscard]] const fs::path& root() const { return root_; }
    [[nodiscard]] fs::path recipe_file(const std::string& name) const;
    [[nodiscard]] Recipe recipe(const std::string& name) const;
    [[nodiscard]] fs::path student_file(const std::string& name) const;
    [[nodiscard]] std::string solution(const std::string& name) const;

    // Gives the student the solution, with `from` changed to `to` if those are given.
    void solve(const std::string& name, const std::string& from = "",
               const std::string& to = "") const;

    // Sets one field of a recipe, by JSON pointer, to a JSON value.
    void set(const std::string& name, const std::string& pointer, const std::string& value) const;

    // Makes their checks instant. An answer passes if it starts "// solved". After "// slow",
    // its compiler writes its process id to FILE.pid and hangs. Any other is shown, and fails.
    void grade_by_word(const std::vector<std::string>& names) const;

    // Adds a first run that this machine cannot make. It alone would check for "races".
    void add_missing_optional_run(const std::string& name) const;

    // Both run in the root.
    [[nodiscard]] Exit course(Arguments arguments, const Arguments& environment = {}) const;
    [[nodiscard]] Exit runner(const std::string& mode, const std::string& name,
                              const std::string& part = "") const;

    // From `course list --json`.
    [[nodiscard]] std::string status(const std::string& name) const;

private:
    void add(const std::string& name, const std::string& original) const;

    ScratchFolder scratch_;
    fs::path root_;
};

// Of the build folder that these tests were built in.
const Catalog& real_catalog();

// Ends the program, and ctest shows a skip. So give such a test case a ctest entry of its own.
[[noreturn]] void skip_test(const std::string& reason);

// Changes the first `from` in the file to `to`. Fails the test if there is none.
void change_file(const fs::path& file, const std::string& from, const std::string& to);

}  // namespace course
