// One student file that is unfinished stops no other back end from being used.
#include <fmt/format.h>

#include "run_heat.hpp"
#include "system/files.hpp"

namespace {

namespace fs = course::fs;

// Each solver is a script, which the "compiler" copies unless it has an error.
course::Exit run_mock(const std::vector<std::string>& arguments) {
    const course::ScratchFolder root;
    std::string backends;
    const auto add = [&](const std::string& name, const std::string& script,
                         const std::string& fields = R"("device": "cpu")") {
        course::write_file(root.path() / "chapters/08-stencil" / name / "solver.cpp",
                           "#!/bin/sh\n" + script + "\n", fs::perms::owner_all);
        backends += fmt::format(
            R"({0}{{"name": "{1}", {2}, "is_exercise": true, "sources": ["{1}/solver.cpp"],
                "compile": ["sh", "-c", "! grep error: $0 && cp $0 $1", "{{source}}", "{{object}}"],
                "link": ["cp", "{{objects}}", "{{program}}"]}})",
            backends.empty() ? "" : ",", name, fields);
    };
    const std::string good = R"(echo "The self-check passed. Given: $*")";
    add("simulated", good, R"("device": "sim")");
    add("absent", good, R"("device": "cpu", "missing": "needs a toolchain")");
    add("broken", "a.cu(3): error: no");
    add("crashes", "kill -SEGV $$");
    add("exits", "exit 0");
    add("wrong", "echo 'heat: wrong result'; exit 1");
    add("good", good);
    course::write_file(
        root.path() / "catalog.json",
        fmt::format(R"({{"root": "{}", "heat": [{}]}})", root.path().string(), backends));
    fs::create_directories(root.path() / "tools/core");
    fs::create_symlink(real_catalog().root / "tools/core/build", root.path() / "tools/core/build");
    fs::copy_file(heat_program(), root.path() / "heat");

    course::Command command{{root.path() / "heat"}, {}, root.path()};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    return course::run_captured(command, std::chrono::minutes(2));
}

}  // namespace

TEST_CASE("the launcher passes over what does not work, and says why") {
    const course::Exit exit = run_mock({"4", "5", "6"});
    expect(exit, 0,
           {"Passing over broken: it does not compile\n  a.cu(3): error: no\n",
            "Passing over crashes: it crashed", "Passing over exits: it ended before",
            "Passing over wrong: wrong result\n  For more: ./course check heat-wrong",
            "Running your files in chapters/08-stencil.\n", "Given: --backend good 4 5 6"});
    CHECK_FALSE(says(exit, "simulated"));
}

TEST_CASE("a back end that is asked for by name is never replaced") {
    expect(run_mock({"--backend", "broken"}), 1, {"heat: broken: it does not compile"});
    expect(run_mock({"--backend", "exits"}), 1, {"heat: exits: it ended before"});
    expect(run_mock({"--backend", "absent"}), 2, {"absent cannot run here: needs a toolchain"});
}
