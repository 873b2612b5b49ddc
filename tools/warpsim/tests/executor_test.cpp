#include <map>
#include <random>

#include "catch.hpp"
#include "instructions/forms.hpp"
#include "observers/vector_clock.hpp"
#include "ptx/syntax.hpp"
#include "ptx_runner.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

// One warp, in which r1 is the lane's number. The result is r0.
PtxRun run_warp(const std::string& code) {
    std::vector<u64> operands(warp_size * operands_per_case);
    for (unsigned lane = 0; lane < warp_size; ++lane) operands[lane * operands_per_case] = lane;
    return run_ptx(ptx_for({code, Type::b32, {}}), operands, {1}, {warp_size});
}

}  // namespace

TEST_CASE("lanes reconverge even when a branch's block lies after the join") {
    const PtxRun run = run_warp(
        "bra start; join: activemask.b32 r0; bra done; start: @p1 bra odd; bra join; odd: add.u32 "
        "r2, r1, 1; bra join; done:");
    CHECK(run.results == std::vector<u64>(warp_size, all_lanes));
}

TEST_CASE("lanes that start a round early, or leave a loop, wait for the rest") {
    const PtxRun run = run_warp(
        "mov.u32 r2, 0; mov.u32 r0, -1; top: activemask.b32 r3; and.b32 r0, r0, r3; add.u32 r2, "
        "r2, 1;"
        "setp.lt.and.u32 p2, r2, 5, p1; @p2 bra top; setp.lt.u32 p3, r2, 5; @p3 bra top;"
        "count: sub.u32 r1, r1, 1; setp.gt.s32 p4, r1, 0; @p4 bra count; activemask.b32 r3; "
        "and.b32 r0, r0, r3;");
    CHECK(run.results == std::vector<u64>(warp_size, all_lanes));
}

TEST_CASE("shuffles in the two arms of a branch meet") {
    const PtxRun run = run_warp(
        "@p1 bra odd; shfl.sync.bfly.b32 r0, r1, 1, 31, -1; bra done; odd: add.u32 r2, r1, 100; "
        "shfl.sync.bfly.b32 r0, r2, 1, 31, -1; done:");
    CHECK(run.faults.empty());
    CHECK(run.results[4] == 105);
    CHECK(run.results[5] == 4);
}

TEST_CASE("each kind of traffic has its counter") {
    const Launch counted = run_warp(
                               ".shared .align 4 .b8 tile[128]; .local .align 4 .b8 stack[8]; "
                               "mov.u32 r2, tile; mad.lo.u32 r2, r1, 4, r2;"
                               "st.shared.u32 [r2], r1; bar.sync 0; @p1 atom.shared.add.u32 r3, "
                               "[r2], 1; st.local.u32 [stack+4], r1; ld.local.u32 r0, [stack+4];"
                               "st.global.u64 [cell], 0; red.global.add.u64 [cell], 1; fma.rn.f32 "
                               "r3, r0, r0, r0; vote.sync.any.pred p2, p1, -1;")
                               .launch;
    CHECK(counted.shared_store_requests == 1);
    CHECK(counted.shared_atomics == 16);
    CHECK(counted.global_atomic_requests == 1);
    CHECK(counted.global_atomics == 32);
    CHECK(counted.local_store_bytes == 128);
    CHECK(counted.local_load_requests == 1);
    CHECK(counted.barriers == 1);
    CHECK(counted.warp_collectives == 1);
    CHECK(counted.float_operations == 64);
    CHECK(counted.active_lanes == 32 * counted.instructions);
    CHECK(counted.storing_threads == 32);
}

TEST_CASE("vector clocks agree with plain maps under random joins") {
    std::mt19937 random(11);
    std::array<VectorClock, 5> clocks;
    std::array<std::map<u64, u32>, 5> maps;
    for (int round = 0; round < 3000; ++round) {
        const std::size_t one = random() % clocks.size();
        const std::size_t other = random() % clocks.size();
        const u64 key = random() % 200;
        const u32 time = random() % 1000;
        clocks[one].raise(key, time);
        maps[one][key] = std::max(maps[one][key], time);
        clocks[other].join(clocks[one]);
        for (const auto& [known, when] : maps[one])
            maps[other][known] = std::max(maps[other][known], when);
        const u64 asked = random() % 200;
        REQUIRE(clocks[other].at(asked) == maps[other][asked]);
    }
}

TEST_CASE("damaged PTX is refused or run, and never crashes") {
    const std::vector<Form> forms = all_forms();
    const std::string functions =
        ".file 1 \"caf\\303\\251.cu\"\n.global .align 8 .u64 table[2] = {twice, "
        "generic(table)+8};\n"
        ".func (.param .b32 back) twice(.param .b32 given) { .reg .b32 %r<3>; .local .b8 "
        "depot[16]; .loc 1 2 3, function_name $x, inlined_at 1 4 5\n"
        "ld.param.b32 %r1, [given]; st.local.u32 [depot+4], %r1; add.s32 %r2, %r1, %r1; "
        "st.param.b32 [back], %r2; ret; }\n";
    const std::string control =
        ".shared .align 16 .b8 tile[512]; again: { .param .b32 a; st.param.b32 [a], r1; .param "
        ".b32 b; call (b), twice, (a); ld.param.b32 r2, [b]; }"
        "cp.async.ca.shared.global [tile], [in], 4, 2; cp.async.wait_all; bar.sync 0; "
        "ld.shared.v2.u32 {r3, r4}, [tile+8];"
        "list: .branchtargets next, again; brx.idx 0, list; next: @!p1 bra done; done:\n";
    const std::vector<std::string> pieces = {"{",          "}",    "[",
                                             "]",          "(",    ",",
                                             ";",          "-",    "\"",
                                             "\\",         "/*",   "_",
                                             "@p1",        "d1",   "h1",
                                             "r0",         "p0",   ".b64",
                                             ".pred",      ".v4",  ".shared",
                                             "4294967295", "0f",   "again",
                                             "%tid.x",     "[]",   "{r1,r2,r3,r4,r1}",
                                             "|",          "ret;", "<99999999>"};
    const char* rounds_asked = std::getenv("WARPSIM_FUZZ_ROUNDS");
    const int rounds = rounds_asked != nullptr ? std::stoi(rounds_asked) : 6000;
    std::mt19937 random(5);
    const std::vector<u64> operands(64 * operands_per_case, 3);
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
        Form form = forms[random() % forms.size()];
        form.code.insert(0, control);
        std::string text = ptx_for(form) + functions;
        for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
            const std::size_t from =
                random() % 2 == 0 ? 0 : std::min(text.find("again"), text.size() - 1);
            const std::size_t at = from + random() % (text.size() - from);
            const std::size_t word = std::min(text.find_first_of(" ,;.", at), text.size() - 1) + 1;
            const unsigned style = random() % 4;
            if (style == 0) text.erase(at, random() % 12);
            if (style == 1) text[at] = static_cast<char>(random());
            if (style >= 2)
                text.replace(word, text.find_first_of(" ,;.", word) - word,
                             pieces[random() % pieces.size()]);
        }
        INFO(text);
        try {
            run_ptx(text, operands, {1}, {64}, 20'000);
        } catch (const ptx::Error&) {
            ++refused;
        }
    }
    CHECK(refused > rounds / 10);
    CHECK(refused < rounds - rounds / 10);
}
