// Finds the students in a folder, and the exercises' files in what each handed in.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "workspace/recipe.hpp"

namespace course::grade {

// Each student's folders and zips: `ada/` and `ada.zip` are one student's.
using Roster = std::map<std::string, std::vector<fs::path>>;

// Whatever else is in `folder` is named in `strays`. `out` is nobody's.
Roster read_roster(const fs::path& folder, const fs::path& out, std::vector<std::string>& strays);

// A folder's name, or a zip's less `.zip`.
std::string student_name(const fs::path& source);

struct HandInFile {
    std::string path;     // Within the hand-in.
    std::string content;  // Without a BOM or CRLF.
    std::string problem;  // Why it was not read.
};

struct HandIn {
    // By the name that the exercise gives the file. The course's own copies are left out.
    std::multimap<std::string, HandInFile> files;
    std::vector<std::string> near_misses;  // Paths such as "roofline (1).cpp".
    std::vector<std::string> notes;
    std::string unread;    // Why some of it could not be read.
    bool refused = false;  // None of it is to be graded.
};

HandIn read_hand_in(const std::vector<fs::path>& sources, const std::vector<Recipe>& exercises);

// Without a BOM, and with LF for CRLF.
std::string normalise_source(std::string text);

std::string lower_case(std::string text);

}  // namespace course::grade
