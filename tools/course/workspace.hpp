// A checkout and its build folder, as the command line sees them.
#pragma once

#include <string>
#include <vector>

#include "grading/recipe.hpp"

namespace course {

// What CMake wrote to catalog.json.
struct Catalog {
    fs::path root;
    std::string cmake;
    std::string ctest;
    std::string cuda_missing;
    Arguments nvcc;
    std::string warpsim_nvcc;
    std::vector<Recipe> exercises;  // In the order of the course.
};

class Workspace {
public:
    explicit Workspace(fs::path build_folder);

    [[nodiscard]] const fs::path& build_folder() const { return build_folder_; }
    [[nodiscard]] const Catalog& catalog() const { return catalog_; }

    // A name is an exercise, a chapter ("02-memory-hierarchy" or "2"), or a path in an exercise's
    // folder. One that is none of these throws, with a suggestion.
    [[nodiscard]] std::vector<Recipe> find(const std::vector<std::string>& names) const;

    // Brings `targets` up to date, with progress on stderr. Throws if that fails.
    void build(const std::vector<std::string>& targets);

    // Has CMake search the machine again, for what was installed by hand since it last did.
    void look_again();

    // Installs the exercise's toolchain if it is missing, and builds its test. That can change the
    // recipe, so use the one returned.
    Recipe prepare(const Recipe& exercise);

private:
    void load();
    void run_cmake(const Arguments& arguments);
    bool install(const std::string& group) const;

    fs::path build_folder_;
    Catalog catalog_;
};

// How many jobs to run at once: CMAKE_BUILD_PARALLEL_LEVEL, or one for each core.
std::string job_count();

}  // namespace course
