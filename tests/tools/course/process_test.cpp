#include "system/process.hpp"

#include <course/catch.hpp>
#include <csignal>

using Catch::Matchers::ContainsSubstring;
using namespace course;
using namespace std::chrono_literals;

TEST_CASE("a program's status, signal and both its streams are reported") {
    const Exit exit = run_captured({{"sh", "-c", "echo $A; echo b >&2; exit 3"}, {"A=a=1"}}, 60s);
    CHECK(exit.status == 3);
    CHECK(exit.output == "a=1\nb\n");
    CHECK(run_captured({{"sh", "-c", "kill -ABRT $$"}}, 60s).signal == SIGABRT);
    CHECK_THAT(run_captured({{"/no/such/program"}}, 60s).output, ContainsSubstring("cannot run"));
}

TEST_CASE("a program that waits for input gets none") {
    CHECK(run_captured({{"cat"}}, 60s).succeeded());
}

TEST_CASE("endless output is capped, and ends with the time limit") {
    const Exit exit = run_captured({{"yes"}}, 300ms);
    CHECK(exit.timed_out);
    CHECK(exit.output.size() < output_limit + 100);
}

TEST_CASE("both ends of long output are kept") {
    const Exit exit = run_captured({{"seq", "100000"}}, 60s);
    CHECK(exit.output.starts_with("1\n2\n"));
    CHECK(exit.output.ends_with("99999\n100000\n"));
}

TEST_CASE("a program cannot escape its time limit by closing its output or handling the signal") {
    const char* script = GENERATE("exec >&- 2>&-; sleep 600", "trap '' TERM; sleep 600",
                                  "trap 'exit 0' TERM; sleep 600 & wait");
    const Exit exit = run_captured({{"sh", "-c", script}}, 200ms);
    CHECK(exit.timed_out);
    CHECK_FALSE(exit.succeeded());
}

TEST_CASE("what a program leaves running is ended with it") {
    const ScratchFolder folder;
    // The lock is free again only when the process that inherited it is dead.
    const char* script = "exec 9>lock; flock 9; sleep 600 &";
    REQUIRE(run_captured({{"sh", "-c", script}, {}, folder.path()}, 60s).succeeded());
    CHECK(run_captured({{"flock", "lock", "true"}, {}, folder.path()}, 60s).succeeded());
}
