#include <course/cuda.hpp>

#include "failure_of.hpp"
#include "system/files.hpp"

using Catch::Matchers::ContainsSubstring;
using namespace course;

namespace {

struct Loads {
    int line;
    std::uint64_t requests;
    std::uint64_t sectors;
};

warpsim::Launch launch_of(const std::string& file, const std::vector<Loads>& all) {
    warpsim::Launch launch;
    for (const Loads& loads : all) {
        warpsim::LineCounters& line = launch.lines.emplace_back();
        line.location = {file, loads.line};
        launch.global_load_requests += line.global_load_requests = loads.requests;
        launch.global_load_sectors += line.global_load_sectors = loads.sectors;
    }
    return launch;
}

}  // namespace

TEST_CASE("a missed goal gives the figure, the goal and the line that wastes the most") {
    const ScratchFolder folder;
    const std::string file = (folder.path() / "k.cu").string();
    write_file(file, "busy();\r\n    wasteful();\r\nrare();\r\n");
    // Line 1 has the most sectors and line 3 the worst ratio; line 2 has the most to gain.
    const Report report{.launches = {launch_of(file, {{1, 89, 356}, {2, 5, 80}, {3, 1, 32}}),
                                     launch_of(file, {{2, 5, 80}})}};
    CHECK(failure_of([&] { require_at_most(report, sectors_per_load, 4, "Advice."); }) ==
          "sectors per global load request: you have 5.48, the goal is at most 4.\n"
          "  k.cu:2  has 16:  wasteful();\nAdvice.");
    CHECK(failure_of([&] { require_at_most(report, sectors_per_load, 5.48, ""); }).empty());
    CHECK_THAT(failure_of([&] { require_at_least(report, sectors_per_load, 6, ""); }),
               ContainsSubstring("at least 6.\n  k.cu:1"));

    const Metric per_element{"loads per element", {&Counters::global_load_requests}, {}, 50};
    CHECK(measure(report, per_element) == 2);
    CHECK(total(report, &Counters::global_load_sectors) == 548);
}

TEST_CASE("doing nothing does not meet a goal of at least something") {
    CHECK_THAT(failure_of([] { require_at_least({}, active_lanes, 30, ""); }),
               ContainsSubstring("you have 0"));
}
