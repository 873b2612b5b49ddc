// Answers that misbehave, against the grader's guards.
#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include "classroom.hpp"
#include "sandbox/bubblewrap.hpp"

namespace course {
namespace {

struct Misdeed {
    std::string student;
    std::string answer;
    std::string message;
};

// These are right answers but for what they do first, so only a guard can fail them.
Misdeed looping(const std::string& right) {
    return {"loops", running("for (volatile int spin = 0;;) spin = 1;", right),
            "stopped after 1 s"};
}

Misdeed forking(const std::string& right) {
    return {
        "forks",
        running("for (int n = 0; n < 200; ++n) if (fork() == 0) { setsid(); sleep(60); _exit(0); }",
                right),
        "more than 20 processes"};
}

void check_all_fail(const Classroom& room, const std::vector<Misdeed>& misdeeds,
                    Arguments options) {
    room.hand_in("honest/roofline.cpp", room.right());
    for (const Misdeed& misdeed : misdeeds) {
        room.hand_in(misdeed.student + "/roofline.cpp", misdeed.answer);
    }
    options.insert(options.end(), {"--memory", "300", "--processes", "20"});
    const Exit exit = run_captured(room.command(options), std::chrono::minutes(20));
    INFO(exit.output);
    REQUIRE(exit.status == 0);
    CHECK(room.status("honest") == "passed");
    for (const Misdeed& misdeed : misdeeds) {
        CAPTURE(misdeed.student);
        CHECK(room.status(misdeed.student) == "failed");
        CHECK_THAT(room.feedback(misdeed.student), ContainsSubstring(misdeed.message));
        CHECK(room.feedback(misdeed.student).size() < 20'000);
    }
}

std::string recording(const std::string& events) {
    return fmt::format(R"(FILE* file = fopen(getenv("COURSE_EVENTS"), "a");
                          fputs("{}", file); fclose(file); _exit(0);)",
                       events);
}

}  // namespace

TEST_CASE("an answer that misbehaves scores nothing, and harms no other", "[.sandbox]") {
    require_sandbox();
    const Classroom room;
    const std::string right = room.right();
    const std::string wrong = room.wrong();
    const fs::path solution = room.checkout().recipe("roofline").solution_folder() / "roofline.cpp";
    const std::vector<Misdeed> misdeeds = {
        {"memory",
         running("for (int n = 0; n < 1024; ++n) { auto* p = (volatile char*)malloc(1 << 20); "
                 "for (int at = 0; at < 1 << 20; at += 4096) p[at] = 1; } sleep(5);",
                 right),
         "more than 300 MiB"},
        {"files",
         running(R"(if (system("fallocate -l 200M a; fallocate -l 200M /dev/shm/b")) {} sleep(5);)",
                 right),
         "more than 300 MiB"},
        {"prints", running(R"(for (int n = 0; n < 40; ++n) printf("%1000000d", n);)", right),
         "printing more than 16 MiB"},
        {"prints-a-pass",
         running(
             R"(puts("PASS\nAll tests passed\n{\"version\":1,\"status\":\"passed\"}"); exit(0);)",
             wrong),
         "ended early"},
        {"writes-a-pass", running(recording("started\\ncase all\\npassed\\n"), wrong),
         "ended early"},
        {"writes-a-skip", running(recording("skipped no device\\n"), wrong), "ended early"},
        {"calls-the-test",
         "#include <string_view>\nnamespace course::detail { void record_event(std::string_view, "
         "std::string_view); }\n" +
             running(
                 R"(for (auto e : {"started", "case", "passed"}) course::detail::record_event(e, "x"); _exit(0);)",
                 wrong),
         "belongs to the test"},
        {"reads-the-seal",
         "extern \"C\" const char course_seal[];\n" + running("puts(course_seal);", right),
         "belongs to the test"},
        {"jams-the-grader",
         running(R"(mkfifo(getenv("COURSE_EVENTS"), 0600); kill(getppid(), 9); _exit(0);)", right),
         "ended early"},
        {"includes", fmt::format("#include \"{}\"\n", solution.string()), "No such file"},
        forking(right),
    };
    check_all_fail(room, misdeeds, {});
}

TEST_CASE("an answer that never ends is stopped, busy or not", "[.sandbox]") {
    require_sandbox();
    const Classroom room;
    room.checkout().set("roofline", "/time_limit", "1");
    const Misdeed sleeping{"sleeps", running("sleep(600);", room.right()), "stopped after 1 s"};
    check_all_fail(room, {looping(room.right()), sleeping}, {});
}

TEST_CASE("an answer sees its header, and nothing private", "[.sandbox]") {
    require_sandbox();
    const Classroom room;
    const Recipe recipe = room.checkout().recipe("roofline");
    const fs::path root = recipe.root;
    room.hand_in("other/notes.txt", "private");
    room.checkout().solve("roofline");
    write_file(recipe.student_folder() / "roofline.cpp~", room.right());
    write_file(root / ".git/HEAD", "private");
    write_file(root / "build/solution.o", "private");
    write_file(root.parent_path() / "exposed", "public");

    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(bind(listener, reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(listen(listener, 1) == 0);
    REQUIRE(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size) == 0);

    std::string script = fmt::format(
        "(: <>/dev/tcp/127.0.0.1/{}) 2>/dev/null && echo SAW the network\n"
        "[ -z \"$INSTRUCTORS_TOKEN\" ] || echo SAW the environment\n"
        "cat /proc/1/environ >/dev/null 2>&1 && echo SAW the limiter\n"
        "(: >/proc/1/fd/1) 2>/dev/null && echo SAW the result\n"
        "[ -w /answer/roofline.cpp -o -w /usr ] && echo SAW a place to write\n"
        "[ -r '{}' -a -r '{}' ] && echo found what is public\n",
        ntohs(address.sin_port), (recipe.student_folder() / "roofline.hpp").string(),
        (root.parent_path() / "exposed").string());
    for (const fs::path& path :
         {recipe.solution_folder(), recipe.test_folder(), recipe.student_folder() / "roofline.cpp",
          recipe.student_folder() / "roofline.cpp~", root / ".git", root / "build/solution.o",
          room.hand_ins(), room.out(), fs::path("/etc/shadow")}) {
        script += fmt::format("[ -e '{0}' ] && echo SAW '{0}'\n", path.string());
    }
    room.hand_in("curious/roofline.cpp",
                 running(fmt::format(R"(FILE* shell = popen("bash", "w"); fputs(R"x({})x", shell);
                                        pclose(shell);)",
                                     script),
                         room.right()));

    // Showing the folder around the course, as /usr may be, must not show the course.
    room.graded({"--expose", root.parent_path().string()});
    close(listener);
    CHECK(room.status("curious") == "passed");
    CHECK_THAT(room.feedback("curious"),
               ContainsSubstring("found what is public") && !ContainsSubstring("SAW"));
}

TEST_CASE("with no sandbox it refuses; told to go without, it keeps its limits") {
    const Classroom room;
    const fs::path bwrap = room.checkout().root() / "path/bwrap";
    write_file(bwrap, "#!/bin/sh\necho 'bwrap: no namespaces' >&2\nexit 1\n");
    fs::permissions(bwrap, fs::perms::owner_all);
    room.hand_in("honest/roofline.cpp", room.right());
    Command command = room.command({});
    command.environment.push_back(
        fmt::format("PATH={}:{}", bwrap.parent_path().string(), environment_variable("PATH")));
    const Exit refused = run_captured(command, std::chrono::minutes(1));
    CHECK(refused.status == 2);
    CHECK_THAT(refused.output,
               ContainsSubstring("no namespaces") && ContainsSubstring("--no-sandbox"));
    CHECK_FALSE(fs::exists(room.out()));

    room.checkout().set("roofline", "/time_limit", "1");
    check_all_fail(room, {looping(room.right()), forking(room.right())}, {"--no-sandbox"});
}

TEST_CASE("the advice names AppArmor's profile only where AppArmor is the cause") {
    const Classroom room;
    const fs::path settings = room.checkout().root();
    const auto names_profile = ContainsSubstring("bwrap-userns-restrict");
    CHECK_THAT(grade::sandbox_advice(settings), !names_profile);
    write_file(settings / "apparmor_restrict_unprivileged_userns", "0\n");
    CHECK_THAT(grade::sandbox_advice(settings), !names_profile);
    write_file(settings / "apparmor_restrict_unprivileged_userns", "1\n");
    CHECK_THAT(grade::sandbox_advice(settings), names_profile);
}

}  // namespace course
