#include <csignal>
#include <fstream>

#include "session.hpp"

using namespace course;

namespace {

const std::string watch = "exec course watch";

Exit shell(const Checkout& checkout, const std::string& command) {
    return run_captured({{"sh", "-c", command}, {}, checkout.root()}, std::chrono::minutes(2));
}

// Waits for the check of an answer that says "slow" to begin, and returns its compiler's folder
// in /proc.
fs::path slow_compiler(const Checkout& checkout, const std::string& name) {
    const fs::path note = checkout.student_file(name).string() + ".pid";
    REQUIRE(eventually([&] { return fs::exists(note) && read_file(note).ends_with('\n'); }));
    const std::string id = std::to_string(std::stoi(read_file(note)));
    fs::remove(note);
    return "/proc/" + id;
}

}  // namespace

TEST_CASE("watch takes a student from a failure, through hints, to a pass and the next exercise") {
    const Checkout checkout({"roofline", "second=roofline"});
    checkout.grade_by_word({"second"});
    Session session(checkout, watch);
    session.expect("FAIL  roofline: your roofline.cpp, on the CPU");
    session.expect("1 architecture >.  0/2");
    CHECK_FALSE(session.is_usual());

    session.type("e");
    session.expect("pass roofline first");
    session.type("h");
    session.expect("Hint 1 of 3");
    CHECK_THAT(session.expect("q quit"), !ContainsSubstring("Hint 2"));
    session.type("h");
    session.expect("Hint 2 of 3");

    checkout.solve("roofline");
    session.expect("PASS  roofline");
    session.expect("Press n for second");
    session.expect("1 architecture #.  1/2");
    session.type("e");
    session.expect("roofline: why it works");
    session.type("n");
    session.expect("FAIL  second");
    session.type("q");
    CHECK(session.finish() == 0);
    CHECK(session.is_usual());
    CHECK(checkout.status("roofline") == "passed");
}

TEST_CASE("watch hears every way of saving") {
    const Checkout checkout({"one=roofline", "two=roofline"});
    checkout.grade_by_word({"one", "two"});
    const fs::path file = checkout.student_file("one");
    Session session(checkout, watch);
    session.expect("FAIL  one");

    std::ofstream(file) << "// solved in place\n";
    session.expect("PASS  one");
    for (const char* text : {"// by rename 1\n", "// by rename 2\n"}) {
        write_file(file, text);
        session.expect(text);
    }

    // As vim does it: the old file moves away, and for a moment there is none.
    fs::rename(file, file.string() + "~");
    usleep(200'000);
    std::ofstream(file) << "// solved again\n";
    CHECK_THAT(session.expect("PASS  one"), !ContainsSubstring("is missing"));

    fs::remove(file);
    session.expect("roofline.cpp is missing");

    write_file(checkout.student_file("two"), "// solved\n");
    session.expect("PASS  two");
}

TEST_CASE("a save or a key does not wait for a check that hangs") {
    const Checkout checkout({"roofline"});
    checkout.grade_by_word({"roofline"});
    write_file(checkout.student_file("roofline"), "// slow\n");
    Session session(checkout, watch);
    const fs::path first = slow_compiler(checkout, "roofline");
    session.type("h");
    session.expect("Hint 1 of");
    write_file(checkout.student_file("roofline"), "// solved\n");
    session.expect("PASS");
    CHECK_FALSE(fs::exists(first));
}

TEST_CASE("however watch ends, the terminal is as it was and nothing is left running") {
    const Checkout checkout({"roofline"});
    checkout.grade_by_word({"roofline"});
    write_file(checkout.student_file("roofline"), "// slow\n");
    struct Ending {
        std::string keys;
        int signal;
    };
    const std::vector<Ending> endings = {{"q", 0},          {"\x04", 0},   {"\x03", SIGINT},
                                         {"\x1c", SIGQUIT}, {"", SIGTERM}, {"", SIGHUP},
                                         {"", SIGPIPE},     {"", SIGABRT}};
    for (const Ending& ending : endings) {
        CAPTURE(ending.keys, ending.signal);
        Session session(checkout, watch);
        const fs::path compiler = slow_compiler(checkout, "roofline");
        REQUIRE_FALSE(session.is_usual());
        ending.keys.empty() ? session.send(ending.signal) : session.type(ending.keys);
        CHECK(session.finish() == (ending.signal == 0 ? 0 : 128 + ending.signal));
        CHECK(session.is_usual());
        CHECK(eventually([&] { return !fs::exists(compiler); }));
        if (ending.signal != SIGABRT) CHECK(list_folder(checkout.root() / "tmp").empty());
    }
}

TEST_CASE("an error in watch is told on a terminal that works") {
    const Checkout checkout({"roofline"});
    checkout.grade_by_word({"roofline"});
    Session session(checkout, watch);
    session.expect("FAIL");
    fs::remove_all(checkout.root() / "build");
    session.type("r");
    session.expect("the build folder is gone");
    CHECK(session.finish() == 2);
    CHECK(session.is_usual());
}

TEST_CASE("Ctrl-Z gives the terminal back, and fg takes it again") {
    const Checkout checkout({"roofline"});
    checkout.grade_by_word({"roofline"});
    Session session(checkout, "set -m; course watch; echo suspended; read -r line; fg");
    session.expect("FAIL");
    session.type("\x1a");
    session.expect("suspended");
    CHECK(session.is_usual());
    session.type("\n");
    session.expect("FAIL");
    CHECK_FALSE(session.is_usual());
    session.type("q");
    CHECK(session.finish() == 0);
    CHECK(session.is_usual());
}

TEST_CASE("the list in watch goes to any exercise, and other commands follow") {
    const Checkout checkout({"one=roofline", "two=roofline", "three=roofline"});
    checkout.grade_by_word({"one", "two", "three"});
    Session session(checkout, watch);
    session.expect("FAIL  one");
    session.type("l");
    session.expect("> todo     one");
    session.type("\x1b[Bjj");
    session.expect("> todo     three");
    session.type("\n");
    session.expect("FAIL  three");
    CHECK_THAT(checkout.course({"hint"}).output, ContainsSubstring("for three"));
    session.type("n");
    session.expect("FAIL  one");
}

TEST_CASE("without a terminal, watch writes a plain log") {
    const Checkout checkout({"one=roofline", "two=roofline"});
    checkout.grade_by_word({"one", "two"});
    const Exit piped = shell(checkout, "echo hlnq | build/bin/course watch");
    CHECK(piped.status == 0);
    CHECK_THAT(piped.output, ContainsSubstring("FAIL  one") && ContainsSubstring("Hint 1") &&
                                 ContainsSubstring("todo     two") &&
                                 ContainsSubstring("FAIL  two") && !ContainsSubstring("\x1b"));

    // With no input at all, as in an editor's task, it goes on watching.
    Session session(checkout, "course watch one </dev/null | cat");
    session.expect("FAIL  one");
    write_file(checkout.student_file("one"), "// solved\n");
    session.expect("PASS  one");
    CHECK_THAT(session.bytes(), !ContainsSubstring("\x1b"));
}

TEST_CASE("there is colour only on a terminal that wants it") {
    const Checkout checkout({"roofline"});
    checkout.grade_by_word({"roofline"});
    const auto has_colour = [&](const std::string& command) {
        Session session(checkout, command);
        session.finish();
        CHECK_THAT(session.bytes(), ContainsSubstring("roofline"));
        return session.bytes().find("\x1b[0m") != std::string::npos;
    };
    for (const std::string command : {"course check", "course list", "course hint", "course"}) {
        CAPTURE(command);
        CHECK(has_colour(command));
        CHECK_FALSE(has_colour("NO_COLOR=1 " + command));
        CHECK_FALSE(has_colour("TERM=dumb " + command));
        CHECK_FALSE(has_colour(command + " | cat"));
    }
    CHECK(has_colour("echo q | course watch"));
    CHECK_FALSE(has_colour("echo q | NO_COLOR=1 course watch"));
}
