#include "fixture.hpp"

using offload::FaultKind;

TEST_CASE_METHOD(Arrays, "right OpenACC loops run once, in many gangs and lanes, with no race") {
    const std::string name = GENERATE("plain", "three levels", "collapsed", "tiled", "from macros",
                                      "in a routine", "private scratch", "objects and lambdas",
                                      "lanes exchange", "same store in every gang");
    CAPTURE(name);
    gangs::program(name)(in.data(), out.data(), n);
    const offload::Launch launch = clean_report().launches.at(0);
    CHECK(incremented() == n);
    CHECK(launch.threads_known);
    CHECK(launch.teams_with_work == offload::most_gangs);
    CHECK(launch.threads_with_work >= std::size_t{offload::most_gangs} * offload::vector_lanes);
    CHECK(launch.busiest_team * 4 < launch.accesses);
    CHECK(launch.busiest_thread * 16 < launch.busiest_team);
}

TEST_CASE_METHOD(Arrays, "a kernel with one gang may depend on its earlier iterations or loops") {
    const std::string name = GENERATE("one gang asked for", "serial", "kernels");
    CAPTURE(name);
    gangs::program(name)(in.data(), out.data(), n);
    const offload::Launch launch = clean_report().launches.at(0);
    CHECK(incremented() == n);
    CHECK(launch.teams_with_work == 1);
    CHECK(launch.threads_known == (name != "kernels"));
}

TEST_CASE_METHOD(Arrays, "OpenACC reductions and atomics are no race, and count each value once") {
    const gangs::Sums sums = gangs::sum_in_five_ways(in.data(), n);
    clean_report();
    for (const int sum : sums) CHECK(sum == 5 + n * (n - 1) / 2);
}

TEST_CASE_METHOD(Arrays, "each kind of OpenACC race is named, with its lines") {
    using Phrases = std::vector<std::string>;
    const auto [name, phrases] = GENERATE(table<std::string, Phrases>(
        {{"in place", {"`out`, between two iterations", "lane 1 reads", "out[i - 1] + in[i]"}},
         {"two dependent loops", {"gangs do not wait", "between[i] = in[i]", "out[i] = between"}},
         {"steps in one region", {"gangs do not wait", "to[i] = from[i - 1]"}},
         {"update in every gang", {"every gang runs", "gang 1", "out[i] += in[i]"}},
         {"no gang reduction", {"`reduction`", "gang 0", "gang 1", "sum += in[i]"}},
         {"no vector reduction", {"race on a variable", "`reduction`", "largest = std::max"}},
         {"no private", {"`private`", "scratch[i % 2] = in[i]"}}}));
    INFO(name);
    gangs::program(name)(in.data(), out.data(), n);
    require_fault(FaultKind::race, phrases);
}
