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

TEST_CASE("every version that passed counts again when it comes back, until it fails") {
    const Checkout checkout({"roofline"});
    checkout.grade_by_word({"roofline"});
    const fs::path file = checkout.student_file("roofline");
    for (const char* version : {"// solved 1\n", "// solved 2\n"}) {
        write_file(file, version);
        REQUIRE(checkout.course({"check", "roofline"}).status == 0);
    }
    REQUIRE(checkout.course({"reset", "roofline"}).status == 0);
    REQUIRE(checkout.course({"check", "roofline"}).status == 1);
    write_file(file, read_file(checkout.root() / ".course/kept/roofline/1/roofline.cpp"));
    CHECK(checkout.status("roofline") == "passed");
    write_file(file, "// solved 1\n");
    CHECK(checkout.status("roofline") == "passed");

    checkout.set("roofline", "/runs/0/compile", R"(["false"])");
    REQUIRE(checkout.course({"check", "roofline"}).status == 1);
    CHECK(checkout.status("roofline") == "started");
}

TEST_CASE("a failure of the machine is no verdict, and erases no pass") {
    const Checkout checkout({"roofline"});
    checkout.solve("roofline");
    REQUIRE(checkout.course({"check", "roofline"}).status == 0);
    std::string cause = "the compiler could not finish";
    SECTION("a quota") {
        checkout.set("roofline", "/runs/0/compile",
                     R"(["sh", "-c", "! echo as: Disk quota exceeded"])");
    }
    SECTION("no memory for the compiler") {
        checkout.set("roofline", "/runs/0/compile",
                     R"(["sh", "-c", "! echo g++: Killed signal terminated program cc1plus"])");
    }
    SECTION("no memory for the test") {
        checkout.set("roofline", "/runs/0/launcher", R"(["sh", "-c", "kill -KILL $$"])");
        cause = "the test was killed";
    }
    const Exit exit = checkout.course({"check", "roofline"});
    CHECK(exit.status == 2);
    CHECK_THAT(exit.output, ContainsSubstring(cause) && !ContainsSubstring("FAIL"));
    CHECK(checkout.status("roofline") == "passed");
}

TEST_CASE("a full disk is no verdict, and erases no pass", "[.full-disk]") {
    const Checkout checkout({"roofline"});
    const fs::path small = checkout.root() / "small";
    fs::create_directory(small);
    const auto on_disk_of = [&](const char* size, const std::string& command) {
        const std::string script = R"(mount -t tmpfs -o "size=$0" none "$TMPDIR" && )" + command;
        return run_captured({{"unshare", "--map-root-user", "--mount", "sh", "-c", script, size},
                             {"TMPDIR=" + small.string(), "COURSE_CACHE_MIB=0"},
                             checkout.root()},
                            std::chrono::minutes(5));
    };
    if (!on_disk_of("4k", "true").succeeded()) skip_test("needs user namespaces, to mount a disk");
    checkout.solve("roofline");
    REQUIRE(checkout.course({"check", "roofline"}).status == 0);
    for (const char* size : {"4k", "400k"}) {  // The compiler fails, or the linker.
        const Exit exit = on_disk_of(size, "build/bin/course check roofline");
        CHECK(exit.status == 2);
        CHECK_THAT(exit.output, ContainsSubstring("small has only 0 MiB free") &&
                                    ContainsSubstring("set TMPDIR"));
        CHECK(checkout.status("roofline") == "passed");
    }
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
