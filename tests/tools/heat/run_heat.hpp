// Runs the real launcher, as a user would.
#pragma once

#include <chrono>
#include <course/catch.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "workspace/workspace.hpp"

inline const course::Catalog& real_catalog() {
    static const course::Workspace workspace;
    return workspace.catalog();
}

inline std::string heat_program() { return real_catalog().build / "bin/heat"; }

// `words` is split at spaces, and `more` is not. With `ranks`, it runs under mpirun.
inline course::Exit run_heat(const std::string& words, const std::vector<std::string>& more = {},
                             int ranks = 0) {
    course::Command command{{heat_program()}, {"OMP_WAIT_POLICY=passive"}};
    if (ranks > 0) command.arguments = {MPIRUN, "-n", std::to_string(ranks), heat_program()};
    std::istringstream stream(words);
    for (std::string word; stream >> word;) command.arguments.push_back(word);
    command.arguments.insert(command.arguments.end(), more.begin(), more.end());
    return course::run_captured(command, std::chrono::minutes(10));
}

inline bool says(const course::Exit& exit, const std::string& text) {
    return exit.output.find(text) != std::string::npos;
}

inline void expect(const course::Exit& exit, int status, const std::vector<std::string>& texts) {
    INFO(exit.output);
    CHECK(exit.status == status);
    for (const std::string& text : texts) {
        INFO(text);
        CHECK(says(exit, text));
    }
}
