// What CMake wrote down about an exercise: its files, and how to build and run an answer.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace course {

using Arguments = std::vector<std::string>;

// One way to build and run an answer, such as on warpsim or on a GPU.
struct Run {
    std::string name;
    std::string label;    // The device, as the student reads it.
    std::string gpu;      // "NVIDIA", "ANY", or empty if it needs none.
    std::string missing;  // What to install before this run is possible.
    Arguments compile;
    std::map<std::string, Arguments> flags;  // Warnings for a "student", "solution" or "starter".
    Arguments link;                          // Empty for a run that only compiles.
    Arguments environment;
    Arguments launcher;

    [[nodiscard]] bool needs_gpu() const { return !gpu.empty(); }
};

struct Recipe {
    std::string name;
    std::string chapter;
    std::string model;
    std::string group;  // Of tools/setup/install.
    bool optional = false;
    double time_limit = 0;  // Seconds.
    std::vector<std::string> files;
    fs::path root;
    fs::path output;
    std::vector<Run> runs;

    [[nodiscard]] fs::path student_folder() const { return root / "chapters" / chapter / name; }
    [[nodiscard]] fs::path solution_folder() const { return root / "solutions" / chapter / name; }
    [[nodiscard]] fs::path test_folder() const { return root / "tests" / chapter / name; }
    [[nodiscard]] fs::path starter_folder() const { return test_folder() / "starter"; }
};

Recipe load_recipe(const fs::path& path);

}  // namespace course
