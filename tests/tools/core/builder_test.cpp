// What the builder puts in the cache's key, with the real compiler behind a script that counts.
#include <course/catch.hpp>
#include <cstdlib>

#include "build/builder.hpp"
#include "workspace/workspace.hpp"

using namespace course;

namespace {

class Project {
public:
    Project() {
        setenv("XDG_CACHE_HOME", cache().c_str(), 1);
        unsetenv("COURSE_CACHE_MIB");
        write_file(scratch_.path() / "runs", "");
        write_file(compiler(),
                   "#!/bin/sh\n[ \"$1\" = --version ] || printf . >>\"${0%/*}/runs\"\nexec '" +
                       real_.catalog().cxx + "' \"$@\"\n",
                   fs::perms::owner_all);
    }

    [[nodiscard]] fs::path cache() const { return scratch_.path() / "cache"; }
    [[nodiscard]] fs::path compiler() const { return scratch_.path() / "compiler"; }
    [[nodiscard]] std::size_t compiles() const { return fs::file_size(scratch_.path() / "runs"); }

    // Its program exits with VALUE + MORE.
    [[nodiscard]] fs::path checkout(const std::string& name) const {
        fs::path root = scratch_.path() / name;
        write_file(root / "answer/main.cpp",
                   "#include <value.h>\nint main() { return VALUE + MORE; }");
        write_file(root / "second/value.h", "#define VALUE 1\n");
        fs::create_directories(root / "first");
        fs::create_symlink(real_.catalog().root / "tools", root / "tools");
        return root;
    }

    [[nodiscard]] int result(const fs::path& root, const std::string& flag = "-DMORE=0",
                             BuildSupervisor* supervisor = nullptr,
                             const fs::path& kept = {}) const {
        const Toolchain toolchain{.compile = {compiler(), flag, "-c", "{source}", "-o", "{object}",
                                              "-MD", "-MF", "{depfile}"},
                                  .flags = {{"student", {}}},
                                  .link = {real_.catalog().cxx, "{objects}", "-o", "{program}"},
                                  .compile_inputs = {compiler()}};
        const ScratchFolder work;
        const Build build = build_program({root, root / "build"}, toolchain,
                                          {.sources = {root / "answer/main.cpp"},
                                           .folder = kept.empty() ? work.path() : kept,
                                           .include_folders = {root / "first", root / "second"},
                                           .relocatable = kept.empty(),
                                           .keeps_program = !kept.empty(),
                                           .supervisor = supervisor});
        INFO(build.log);
        REQUIRE(build.succeeded);
        return run_captured({{build.program}}, std::chrono::minutes(1)).status;
    }

private:
    Workspace real_;
    ScratchFolder scratch_;
};

struct PlainSupervisor : BuildSupervisor {
    Exit build(const Command& command, Seconds limit) override {
        return run_captured(command, limit);
    }
    std::string admit(Arguments& /*objects*/, const Arguments& /*link*/) override { return ""; }
};

}  // namespace

TEST_CASE("checkouts share an object, until a header, a flag or the compiler changes") {
    const Project project;
    CHECK(project.result(project.checkout("one")) == 1);
    const fs::path root = project.checkout("mon cours é");
    CHECK(project.result(root) == 1);
    CHECK(project.compiles() == 1);

    write_file(root / "second/value.h", "#define VALUE 2\n");
    CHECK(project.result(root) == 2);
    write_file(root / "first/value.h", "#define VALUE 3\n");  // It hides the other.
    CHECK(project.result(root) == 3);
    CHECK(project.result(root, "-DMORE=10") == 13);
    CHECK(project.compiles() == 4);

    write_file(project.compiler(), read_file(project.compiler()) + '\n', fs::perms::owner_all);
    CHECK(project.result(root) == 3);
    CHECK(project.compiles() == 5);
}

TEST_CASE("a hand-in neither writes to the cache nor reads from it") {
    const Project project;
    const fs::path root = project.checkout("one");
    PlainSupervisor supervisor;
    CHECK(project.result(root, "-DMORE=0", &supervisor) == 1);
    CHECK_FALSE(fs::exists(project.cache()));
    CHECK(project.result(root) == 1);
    CHECK(project.result(root, "-DMORE=0", &supervisor) == 1);
    CHECK(project.compiles() == 3);
}

TEST_CASE("a kept program is built again only when something that it reads has changed") {
    const Project project;
    const fs::path root = project.checkout("mon cours é");
    const fs::path program = root / "build/test";
    setenv("COURSE_CACHE_MIB", "0", 1);
    const auto result = [&] { return project.result(root, "-DMORE=0", nullptr, root / "build"); };
    CHECK(result() == 1);
    CHECK(result() == 1);
    CHECK(project.compiles() == 1);

    write_file(root / "elsewhere.h", "#define VALUE 2\n");
    write_file(root / "second/value.h", "#include \"../elsewhere.h\"\n");
    CHECK(result() == 2);
    write_file(root / "elsewhere.h", "#define VALUE 30\n");  // Only the depfile names this one.
    CHECK(result() == 30);
    write_file(program, "damaged");
    CHECK(result() == 30);
}
