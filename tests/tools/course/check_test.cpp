#include <set>

#include "checkout.hpp"
#include "system/text.hpp"

using namespace course;

namespace {

const std::string first_statement = "const double value_bytes";

}  // namespace

TEST_CASE("the starter fails and says why, and the solution passes") {
    const Checkout checkout({"roofline"});
    const Exit starter = checkout.course({"check", "roofline"}, {"COURSE_SEED=42"});
    CHECK(starter.status == 1);
    CHECK_THAT(starter.output, ContainsSubstring("FAIL  roofline: your roofline.cpp, on the CPU"));
    CHECK_THAT(starter.output, ContainsSubstring("intensity is 0, expected 0.083"));
    CHECK_THAT(starter.output, ContainsSubstring("COURSE_SEED=42"));

    checkout.solve("roofline");
    const Exit solved = checkout.runner("grade", "roofline");
    CHECK(solved.status == 0);
    CHECK_THAT(solved.output, ContainsSubstring("PASS"));
}

TEST_CASE("a broken answer fails by itself, and the others still grade") {
    struct Breakage {
        std::string name;
        std::string code;
        std::string message;
    };
    const std::vector<Breakage> breakages = {
        {"typo", "oops;", "chapters/01-architecture/typo/roofline.cpp:6"},
        {"crash", "__builtin_abort();", "crashed (Aborted) during the test \"intensity is"},
        {"exit", "__builtin_exit(0);", "must return, not call exit()"},
        {"fake-skip", "__builtin_exit(77);", "ended early, with status 77"},
        {"loop", "for (;;) __builtin_puts(\"PASS\");", "Look for a loop that never ends"},
        {"throw", "throw \"tantrum\";", "thrown and not caught: tantrum"},
    };
    std::vector<std::string> exercises;
    exercises.reserve(breakages.size() + 1);
    for (const Breakage& breakage : breakages) exercises.push_back(breakage.name + "=roofline");
    exercises.emplace_back("roofline");
    const Checkout checkout(exercises);
    for (const Breakage& breakage : breakages) {
        checkout.solve(breakage.name, first_statement, breakage.code + first_statement);
    }
    checkout.set("loop", "/time_limit", "1");
    checkout.solve("roofline");

    const Exit exit = checkout.course({"check", "--all"});
    CHECK(exit.status == 1);
    for (const Breakage& breakage : breakages) {
        CHECK_THAT(exit.output, ContainsSubstring("FAIL  " + breakage.name));
        CHECK_THAT(exit.output, ContainsSubstring(breakage.message));
    }
    CHECK_THAT(exit.output, ContainsSubstring("1 passed, 6 failed, 0 skipped"));
    CHECK(split_lines(exit.output).size() < 200);
}

TEST_CASE("a file is graded as editors really save it, or the cause is named") {
    const Checkout checkout({"roofline"});
    const fs::path file = checkout.student_file("roofline");
    write_file(file, "\xEF\xBB\xBF" + replace_all(checkout.solution("roofline"), "\n", "\r\n"));
    CHECK(checkout.course({"check", file.string()}).status == 0);

    write_file(file, std::string("\xFF\xFE#\0i\0", 6));
    CHECK_THAT(checkout.course({"check", "1"}).output, ContainsSubstring("UTF-16"));

    fs::remove(file);
    CHECK_THAT(checkout.course({"check"}).output, ContainsSubstring("roofline.cpp is missing"));
}

TEST_CASE("a missing toolchain is a skip that names it, and never a pass") {
    const Checkout checkout({"roofline"});
    checkout.solve("roofline");
    checkout.set("roofline", "/runs/0/missing", "\"needs a compiler: install it\"");
    const Exit exit = checkout.course({"check", "roofline"});
    CHECK(exit.status == 1);
    CHECK_THAT(exit.output, ContainsSubstring("SKIP") && ContainsSubstring("install it"));
    CHECK(checkout.runner("grade", "roofline").status == 77);
    CHECK(checkout.runner("verify", "roofline").status == 77);
    CHECK(checkout.course({"check", "roofline", "--device", "gpu"}).status == 1);
}

TEST_CASE("an exercise that needs a GPU is still compiled where there is none") {
    const Checkout checkout({"roofline"});
    checkout.set("roofline", "/runs/0/gpu", "\"NVIDIA\"");
    const Arguments no_gpu = {"CUDA_VISIBLE_DEVICES=-1"};
    CHECK_THAT(checkout.course({"check", "roofline"}, no_gpu).output,
               ContainsSubstring("SKIP") && ContainsSubstring("needs an NVIDIA GPU"));
    checkout.solve("roofline", first_statement, "oops;");
    CHECK_THAT(checkout.course({"check", "roofline"}, no_gpu).output,
               ContainsSubstring("does not compile"));
}

TEST_CASE("reaching an exercise installs its toolchain, except SYCL's") {
    const Checkout checkout({"roofline"});
    const fs::path install = checkout.root() / "tools/setup/install";
    write_file(install, "#!/bin/sh\necho \"installing $1, yes=$COURSE_YES\"\n");
    fs::permissions(install, fs::perms::owner_all);
    checkout.set("roofline", "/runs/0/missing", "\"needs more\"");

    checkout.set("roofline", "/group", "\"opencl\"");
    CHECK_THAT(checkout.course({"check", "roofline", "--yes"}).output,
               ContainsSubstring("installing opencl, yes=1"));
    checkout.set("roofline", "/group", "\"sycl\"");
    CHECK_THAT(checkout.course({"check", "roofline"}).output, !ContainsSubstring("installing"));
}

TEST_CASE("bad input gets a clear error and status 2") {
    const Checkout checkout({"roofline"});
    const auto refuses = [&](const Arguments& arguments, const std::string& message,
                             const Arguments& environment = {}) {
        const Exit exit = checkout.course(arguments, environment);
        CHECK(exit.status == 2);
        CHECK_THAT(exit.output, ContainsSubstring(message));
    };
    refuses({"check", "rooflin"}, "Did you mean roofline?");
    refuses({"check", ""}, "no exercise ''");
    refuses({"chekc"}, "Did you mean check?");
    refuses({"check", "--device", "tpu"}, "tpu");
    refuses({"run", "absent.cu"}, "absent.cu");
    refuses({"check"}, "COURSE_SEED is 'x'", {"COURSE_SEED=x"});
}

TEST_CASE("a command with a program of its own gets its arguments untouched") {
    const Checkout checkout({});
    write_file(checkout.root() / "course", "#!/bin/sh\nprintf '[%s]' \"$@\"; exit 5\n",
               fs::perms::owner_all);
    CHECK(checkout.course({"heat", "-1", "--png", "a b", "--help"}).output ==
          "[heat][-1][--png][a b][--help]");
    const Exit mine = checkout.course({"--yes", "heat", "3", "--mine"});
    CHECK(mine.output == "[heat][3][--mine]");
    CHECK(mine.status == 5);
}

TEST_CASE("the page of commands has a row for each command, and for no other") {
    const std::string page = read_file(real_catalog().root / "docs/commands.md");
    const std::string opening = "| `./course ";
    std::set<std::string> documented;
    for (const std::string& line : split_lines(page)) {
        if (!line.starts_with(opening)) continue;
        const std::string rest = line.substr(opening.size());
        documented.insert(rest.substr(0, rest.find_first_of(" `")));
    }
    std::set<std::string> declared;
    for (const CommandEntry& command : real_catalog().commands) declared.insert(command.name);
    CHECK(documented == declared);
}

TEST_CASE("without an optional run, a right answer passes with a note, and a wrong one fails") {
    const Checkout checkout({"roofline"});
    checkout.add_missing_optional_run("roofline");
    CHECK_THAT(checkout.course({"check", "roofline"}).output, ContainsSubstring("FAIL  roofline"));
    checkout.solve("roofline");
    const Exit exit = checkout.course({"check", "roofline"});
    CHECK(exit.status == 0);
    CHECK_THAT(exit.output, ContainsSubstring("Not checked: races.") &&
                                ContainsSubstring("That needs a simulator."));

    checkout.set("roofline", "/runs/1/missing", R"("needs a device")");
    CHECK(checkout.runner("grade", "roofline").status == 77);
}
