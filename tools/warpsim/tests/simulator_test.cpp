// Two simulators in one process do not affect each other.
#include <fmt/format.h>

#include <future>
#include <latch>

#include "catch.hpp"
#include "instructions/forms.hpp"
#include "ptx_runner.hpp"
#include "warpsim/warpsim.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

// Both have a variable `total` that lasts between launches, and each has a fault of its own. The
// first changes the processor's rounding mode.
const std::array<std::string, 2> two_programs = {
    ".global .u32 total; .file 1 \"racing.cu\"\n" +
        ptx_for({".loc 1 10 1\n atom.global.add.u32 r0, [total], 1; cvt.rn.f32.u32 r0, r0;"
                 "div.rz.f32 r0, r0, 3.0; .shared .u32 flag;\n.loc 1 11 1\n"
                 "mov.u32 r1, %tid.x; st.shared.u32 [flag], r1;",
                 Type::b32,
                 {}}),
    ".global .u32 total = 7; .file 1 \"overrun.cu\"\n" +
        ptx_for({".loc 1 20 1\n atom.global.add.u32 r0, [total], 5; cvt.rn.f32.u32 r0, r0;"
                 "div.rn.f32 r0, r0, 3.0;\n.loc 1 21 1\n st.global.u32 [total+4], r0;",
                 Type::b32,
                 {}})};

constexpr int launches_each = 20;

// Launches one program again and again, and writes down all that can be seen of it.
struct Session : Observer {
    explicit Session(std::size_t program) : module(simulator.load(two_programs.at(program))) {
        simulator.observers.push_back(this);
    }

    [[nodiscard]] Interests interests() const override { return {.accesses = true}; }

    void on_access(const MemoryAccess& event) override {
        const Access& access = internal(event);
        seen += fmt::format("{:x} at line number {}\n", event.addresses()[0], access.request->line);
    }

    void launch() {
        const PtxRun run =
            run_ptx(simulator, *module, std::vector<u64>(512 * operands_per_case), {2}, {256});
        seen += to_json({.faults = run.faults, .launches = {run.launch}});
        seen += std::to_string(digest_of(run.results));
    }

    Simulator simulator;
    std::unique_ptr<Module> module;
    std::string seen;
};

std::string run_session(std::size_t program) {
    Session session(program);
    for (int round = 0; round < launches_each; ++round) session.launch();
    return session.seen;
}

}  // namespace

TEST_CASE("a simulator gives the same results beside another as it does alone") {
    const std::array alone = {run_session(0), run_session(1)};
    const auto shows = [&](std::size_t program, const char* text) {
        return alone.at(program).find(text) != std::string::npos;
    };
    CHECK((shows(0, "race on") && shows(0, "racing.cu:11") && !shows(0, "overrun.cu")));
    CHECK((shows(1, "out-of-bounds") && shows(1, "overrun.cu:21") && !shows(1, "racing.cu")));
    // Each numbers its source lines from the start.
    CHECK((shows(0, "line number 1\n") && shows(1, "line number 1\n")));

    SECTION("taking turns on one thread") {
        Session second(1);
        Session first(0);
        for (int round = 0; round < launches_each; ++round) {
            second.launch();
            first.launch();
        }
        CHECK((first.seen == alone[0]));
        CHECK((second.seen == alone[1]));
    }
    SECTION("on two threads at once") {
        std::latch start(2);
        const auto run = [&](std::size_t program) {
            start.arrive_and_wait();
            return run_session(program);
        };
        auto first = std::async(std::launch::async, run, 0);
        auto second = std::async(std::launch::async, run, 1);
        CHECK((first.get() == alone[0]));
        CHECK((second.get() == alone[1]));
    }
}
