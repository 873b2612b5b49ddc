#include "grading/recipe.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

namespace course {
namespace {

using nlohmann::json;

// A generator expression may have turned one item into a CMake list, or into nothing.
Arguments to_arguments(const json& items) {
    Arguments arguments;
    for (const json& item : items) {
        std::istringstream list(item.get<std::string>());
        for (std::string argument; std::getline(list, argument, ';');) {
            if (!argument.empty()) arguments.push_back(argument);
        }
    }
    return arguments;
}

Run to_run(const json& entry) {
    Run run{.name = entry.at("name"),
            .label = entry.at("label"),
            .gpu = entry.at("gpu"),
            .missing = entry.at("missing"),
            .compile = to_arguments(entry.at("compile")),
            .link = to_arguments(entry.at("link")),
            .environment = to_arguments(entry.at("environment")),
            .launcher = to_arguments(entry.at("launcher"))};
    for (const char* author : {"student", "solution", "starter"}) {
        run.flags[author] = to_arguments(entry.at("flags").at(author));
    }
    return run;
}

}  // namespace

Recipe load_recipe(const fs::path& path) {
    const json entry = json::parse(read_file(path));
    Recipe recipe{.name = entry.at("name"),
                  .chapter = entry.at("chapter"),
                  .model = entry.at("model"),
                  .group = entry.at("group"),
                  .optional = entry.at("optional"),
                  .time_limit = entry.at("time_limit"),
                  .files = to_arguments(entry.at("files")),
                  .root = entry.at("root").get<std::string>(),
                  .output = entry.at("output").get<std::string>()};
    for (const json& run : entry.at("runs")) recipe.runs.push_back(to_run(run));
    return recipe;
}

}  // namespace course
