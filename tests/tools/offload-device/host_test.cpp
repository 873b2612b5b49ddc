#include "fixture.hpp"

using offload::FaultKind;

namespace {

offload::HostRun run_on_host(const std::string& name, Arrays& arrays) {
    const Program program = host::program(name);
    return offload::run_host_threads(
        [&] { program(arrays.in.data(), arrays.out.data(), Arrays::n); });
}

}  // namespace

TEST_CASE_METHOD(Arrays, "right host threads are fully checked, and share the work") {
    const std::string name =
        GENERATE("schedules", "sections", "single and master", "heap scratch", "locks");
    CAPTURE(name);
    const offload::HostRun seen = run_on_host(name, *this);
    clean_report();
    CHECK(seen.finished);
    CHECK(seen.unchecked.empty());
    CHECK(incremented() == n);
    CHECK(seen.longest_path * 100 < seen.accesses * (name == "sections" ? 55 : 30));
}

TEST_CASE_METHOD(Arrays, "what cannot be checked on the host is named, and is no fault") {
    const auto [name, unchecked, finishes] = GENERATE(table<std::string, std::string, bool>(
        {{"tasks", "races between tasks", true},
         {"signal from thread 0", "ordered by an atomic", true},
         {"signal from thread 1", "a thread waits for another", false},
         {"thread_local scratch", "thread_local", false}}));
    INFO(name);
    const offload::HostRun seen = run_on_host(name, *this);
    clean_report();
    CAPTURE(seen.unchecked);
    CHECK(seen.unchecked.find(unchecked) != std::string::npos);
    CHECK(seen.finished == finishes);
    CHECK((incremented() == n) == finishes);
}

TEST_CASE_METHOD(Arrays, "each kind of race on the host is named, with its lines") {
    using Phrases = std::vector<std::string>;
    const auto [name, phrases] = GENERATE(table<std::string, Phrases>(
        {{"shared index", {"a variable that the threads share", "thread 1", "for (j = 0;"}},
         {"shared buffer", {"memory that the threads share", "scratch[j] = in[row + j] + 1"}},
         {"no barrier", {"`out`", "`nowait`", "out[i] = in[i];", "out[i] += 1;"}}}));
    INFO(name);
    CHECK_FALSE(run_on_host(name, *this).finished);
    require_fault(FaultKind::race, phrases);
}
