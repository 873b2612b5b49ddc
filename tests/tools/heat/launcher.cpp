// One student file that is unfinished stops no other back end from being used.
#include "run_heat.hpp"
#include "system/files.hpp"

namespace {

namespace fs = course::fs;

course::Exit run_mock(const std::vector<std::string>& arguments) {
    const course::ScratchFolder build;
    const auto script = [&](const fs::path& path, const std::string& body) {
        fs::create_directories((build.path() / path).parent_path());
        course::write_file(build.path() / path, "#!/bin/sh\n" + body + "\n");
        fs::permissions(build.path() / path, fs::perms::owner_all);
    };
    script(
        "mock-cmake",
        R"([ "$4" != broken ] || { printf 'noise\na.cu(3): error: no\nninja: noise\n'; exit 1; })");
    script("tools/heat/bin/crashes", "kill -SEGV $$");
    script("tools/heat/bin/exits", "exit 0");
    script("tools/heat/bin/wrong", "echo 'heat: wrong result'; exit 1");
    script("tools/heat/bin/good", R"(echo "The self-check passed. Given: $*")");
    fs::create_directory(build.path() / "bin");
    fs::copy_file(MOCK_LAUNCHER, build.path() / "bin/heat");

    course::Command command{{build.path() / "bin/heat"}, {}, build.path()};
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
    CHECK_FALSE(says(exit, "noise"));
    CHECK_FALSE(says(exit, "simulated"));
}

TEST_CASE("a back end that is asked for by name is never replaced") {
    expect(run_mock({"--backend", "broken"}), 1, {"heat: broken: it does not compile"});
    expect(run_mock({"--backend", "exits"}), 1, {"heat: exits: it ended before"});
    expect(run_mock({"--backend", "absent"}), 2, {"absent cannot run here: needs a toolchain"});
}
