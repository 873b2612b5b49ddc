// An .edit file: a small change to a solution, and what the test must say of the result.
// The format is described in docs/writing-an-exercise.md.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace course {

using Sources = std::map<std::string, std::string>;  // File name to content.

struct Replacement {
    std::string old_code;
    std::string new_code;
};

struct Edit {
    std::vector<std::string> expected;
    std::string device;  // The one run to try it on. Empty: each in turn, as `check` does.
    bool compiles = true;
    std::vector<Replacement> replacements;
};

// Both throw std::runtime_error, which says what is wrong.
Edit parse_edit(std::string_view text);
Sources apply_edit(const Edit& edit, Sources sources);

}  // namespace course
