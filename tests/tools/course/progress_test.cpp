#include <csignal>

#include "checkout.hpp"
#include "system/text.hpp"

using namespace course;

TEST_CASE("a pass belongs to the file's content") {
    const Checkout checkout({"roofline"});
    CHECK(checkout.status("roofline") == "todo");
    checkout.solve("roofline");
    CHECK(checkout.status("roofline") == "started");
    REQUIRE(checkout.course({"check"}).status == 0);
    CHECK(checkout.status("roofline") == "passed");

    checkout.solve("roofline", "8 : 4", "4 : 4");
    CHECK(checkout.status("roofline") == "started");
    write_file(checkout.student_file("roofline"),
               replace_all(checkout.solution("roofline"), "\n", "\r\n"));
    CHECK(checkout.status("roofline") == "passed");
}

TEST_CASE("./course takes core exercises first, and steps over a skip until its cause is gone") {
    const Checkout checkout({"extra=roofline", "blocked=roofline", "roofline"});
    checkout.set("extra", "/optional", "true");
    checkout.set("blocked", "/runs/0/missing", "\"needs more\"");

    const Exit first = checkout.course({});
    CHECK(first.status == 0);
    CHECK_THAT(first.output, ContainsSubstring("SKIP  blocked"));
    CHECK_THAT(first.output, ContainsSubstring("FAIL  roofline"));
    CHECK_THAT(first.output, ContainsSubstring("Next: roofline\n\n    Two numbers from a data"));
    CHECK_THAT(first.output,
               ContainsSubstring("edit   chapters/01-architecture/roofline/roofline.cpp"));

    checkout.solve("roofline");
    const Exit second = checkout.course({});
    CHECK_THAT(second.output, !ContainsSubstring("SKIP"));
    CHECK_THAT(second.output, ContainsSubstring("1 of 3 passed, 1 skipped\n[.-#]"));
    CHECK_THAT(second.output, ContainsSubstring("Next: extra (optional)"));

    checkout.set("blocked", "/runs/0/missing", "\"\"");
    CHECK(checkout.status("blocked") == "todo");
}

TEST_CASE("a record of progress that cannot be used is never overwritten") {
    const Checkout checkout({"roofline"});
    const fs::path record = checkout.root() / ".course/progress.json";

    write_file(record, R"({"version": 99})");
    CHECK_THAT(checkout.course({"check"}).output, ContainsSubstring("newer version"));
    CHECK(read_file(record) == R"({"version": 99})");

    write_file(record, "{\"version\": 1, \"exer");
    const Exit exit = checkout.course({"list"});
    CHECK(exit.status == 0);
    CHECK_THAT(exit.output, ContainsSubstring("damaged"));
    CHECK(read_file(record.string() + ".damaged") == "{\"version\": 1, \"exer");

    write_file(record, "damaged again");
    CHECK(checkout.course({"list"}).status == 0);
    CHECK(read_file(record.string() + ".damaged") == "{\"version\": 1, \"exer");
    CHECK(read_file(record.string() + ".damaged-2") == "damaged again");
}

TEST_CASE("the list gives paths from the root, and no solutions where there are none") {
    const Checkout checkout({"roofline"});
    CHECK_THAT(checkout.course({"list", "--json"}).output,
               ContainsSubstring("\"chapters/01-architecture/roofline/roofline.cpp\"") &&
                   ContainsSubstring("\"solutions/01-architecture/roofline/roofline.cpp\""));
    fs::remove_all(checkout.root() / "solutions");
    CHECK_THAT(checkout.course({"list", "--json"}).output, ContainsSubstring("\"solution\": []"));
}

TEST_CASE("a record that version 0.1.0 wrote opens whole, and stays whole") {
    const Checkout checkout({"done=roofline", "begun=roofline", "blocked=roofline"});
    checkout.set("blocked", "/runs/0/missing", "\"needs more\"");
    write_file(checkout.student_file("done"), "// solved\n");
    write_file(checkout.student_file("begun"), "// begun\n");
    write_file(checkout.student_file("blocked"), "// solved\n");
    const fs::path record = checkout.root() / ".course/progress.json";
    const std::string released =
        read_file(real_catalog().root / "tests/tools/course/fixtures/progress-0.1.0.json");
    write_file(record, released);

    for (int round = 0; round < 2; ++round) {
        CHECK(checkout.status("done") == "passed");
        CHECK(checkout.status("begun") == "started");
        CHECK(checkout.status("blocked") == "skipped");
        CHECK(checkout.course({"explain"}).status == 0);
        CHECK_THAT(checkout.course({"hint"}).output, ContainsSubstring("for begun"));
    }
    // All of its entries, even that of an exercise which this edition lacks.
    CHECK_THAT(read_file(record),
               ContainsSubstring(released.substr(0, released.find("\"version"))));
}

TEST_CASE("progress survives a new build folder, a kill in mid-write, and a git pull") {
    const Checkout checkout({"one=roofline", "two=roofline"});
    checkout.grade_by_word({"one", "two"});
    const auto shell = [&](const std::string& command) {
        return run_captured({{"sh", "-ec", command},
                             {"GIT_CONFIG_GLOBAL=/dev/null", "GIT_AUTHOR_NAME=a",
                              "GIT_AUTHOR_EMAIL=a@b", "GIT_COMMITTER_NAME=a", "EMAIL=a@b"},
                             checkout.root()},
                            std::chrono::minutes(2));
    };
    fs::copy(real_catalog().root / ".gitignore", checkout.root());
    REQUIRE(shell("cp -r build ../fresh-build").succeeded());
    const bool has_git = shell("git init -q; git add -A; git commit -qm first").succeeded();
    write_file(checkout.student_file("one"), "// solved\n");
    REQUIRE(checkout.course({"check", "one"}).status == 0);
    REQUIRE(checkout.course({"hint"}).status == 0);

    SECTION("a new build folder") {
        REQUIRE(shell("rm -r build; mv ../fresh-build build").succeeded());
    }
    SECTION("a kill") {
        // The kernel ends the program when the new record has reached 100 bytes.
        const Exit exit = shell("exec prlimit --fsize=100 --core=0 build/bin/course hint");
        REQUIRE(exit.signal == SIGXFSZ);
    }
    if (has_git) {
        SECTION("a git pull") {
            const Exit exit = shell(
                "git clone -q . ../upstream; cd ../upstream; "
                "for task in chapters/*/*/README.md; do echo more >>$task; done; "
                "git commit -qam second; cd - >/dev/null; git pull -q ../upstream; "
                "git status --porcelain");
            CHECK(exit.output == " M chapters/01-architecture/one/roofline.cpp\n");
        }
    } else {
        WARN("the git pull was not tested: git does not work here");
    }

    CHECK(checkout.status("one") == "passed");
    CHECK_THAT(checkout.course({"hint"}).output,
               ContainsSubstring("Hint 2 of 3 for two") && !ContainsSubstring("Hint 3"));
    CHECK(list_folder(checkout.root() / ".course").size() == 2);  // The record and its lock.
}
