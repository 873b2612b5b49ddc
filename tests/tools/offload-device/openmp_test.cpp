#include <algorithm>

#include "fixture.hpp"

using offload::Direction;
using offload::FaultKind;

TEST_CASE_METHOD(Arrays, "a kernel's threads, accesses and copies are counted exactly") {
    openmp::add_one(in.data(), out.data(), n);
    const offload::Report report = clean_report();
    CHECK(incremented() == n);
    CHECK(report.bytes_copied("in", Direction::to_device) == bytes);
    CHECK(report.bytes_copied("in", Direction::to_host) == 0);
    CHECK(report.bytes_copied("out", Direction::to_device) == 0);
    CHECK(report.bytes_copied("out", Direction::to_host) == bytes);
    CHECK(report.bytes_on_device == 0);
    REQUIRE(report.launches.size() == 1);
    const offload::Launch& launch = report.launches.front();
    CHECK(launch.teams_with_work == offload::default_teams);
    CHECK(launch.threads_with_work ==
          std::size_t{offload::default_teams} * offload::default_threads);
    CHECK(launch.accesses / n == 2);  // The rest are loads of the kernel's arguments.
    CHECK(offload::source_line(launch.location).file.ends_with("openmp_programs.cpp"));
    CHECK_FALSE(openmp::runs_on_the_initial_device());
}

TEST_CASE_METHOD(Arrays, "a loop on the host's threads is no launch") {
    openmp::add_one_on_host(in.data(), out.data(), n);
    const offload::Report report = clean_report();
    CHECK(incremented() == n);
    CHECK(report.launches.empty());
    REQUIRE(report.host_uses.size() == 2);
    CHECK(report.host_uses[1].accesses == n);
}

TEST_CASE_METHOD(Arrays, "teams and threads follow their clauses, and only some may have work") {
    const int teams = GENERATE(1, 3, 300);
    const int threads = GENERATE(1, 5, 64);
    const int length = GENERATE(1, 2, 1000);
    CAPTURE(teams, threads, length);
    openmp::add_one_with_shape(in.data(), out.data(), length, teams, threads);
    const offload::Launch launch = clean_report().launches.at(0);
    CHECK(incremented() == length);
    CHECK(static_cast<int>(launch.teams_with_work) == std::min(teams, length));
    CHECK(static_cast<int>(launch.threads_with_work) == std::min(teams * threads, length));
}

TEST_CASE_METHOD(Arrays, "dynamic and guided schedules run each iteration once") {
    const int length = GENERATE(1, 31, 1001);
    const int chunk = GENERATE(0, 1, 7, 5000);
    CAPTURE(length, chunk);
    if (chunk == 0) {
        openmp::add_one_guided_downwards(in.data(), out.data(), length);
    } else {
        openmp::add_one_in_chunks(in.data(), out.data(), length, chunk);
    }
    clean_report();
    CHECK(incremented() == length);
}

TEST_CASE_METHOD(Arrays, "what memcpy wrote is not uninitialized") {
    openmp::add_one_with_memcpy(in.data(), out.data(), n);
    clean_report();
    CHECK(incremented() == n);
}

TEST_CASE_METHOD(Arrays, "a fault names its line, and the device goes on working") {
    SECTION("unmapped pointer") {
        openmp::add_one_input_unmapped(in.data(), out.data(), n);
        require_fault(FaultKind::invalid_pointer, {"unmapped pointer", "out[i] = in[i] + 1;"});
    }
    SECTION("wrong direction") {
        openmp::add_one_input_not_sent(in.data(), out.data(), n);
        require_fault(FaultKind::uninitialized, {"map direction", "openmp_programs.cpp:"});
    }
    SECTION("out of bounds") {
        openmp::add_one_far_past_the_end(in.data(), out.data(), n);
        require_fault(FaultKind::out_of_bounds, {"a kernel writes", "out[i + 10 * n]"});
    }
    SECTION("a short section is not blamed on the array next to it") {
        openmp::add_one_section_too_short(in.data(), out.data(), n);
        require_fault(FaultKind::out_of_bounds, {"the mapped `in`", "[start:length]"});
    }
    SECTION("device pointer on the host") {
        openmp::read_device_memory_on_host();
        require_fault(FaultKind::invalid_pointer, {"the host reads", "*memory"});
    }
    SECTION("a schedule that the device cannot run is not called a race") {
        openmp::add_one_ordered(in.data(), out.data(), 100);
        require_fault(FaultKind::unsupported, {"schedule"});
    }
    openmp::add_one(in.data(), out.data(), n);
    CHECK(clean_report().bytes_on_device == 0);
    CHECK(incremented() == n);
}

TEST_CASE_METHOD(Arrays, "a barrier orders a team's threads") {
    openmp::reverse(in.data(), out.data(), true);
    clean_report();
    CHECK(std::equal(out.begin(), out.begin() + 32, in.rend() - 32));

    openmp::reverse(in.data(), out.data(), false);
    require_fault(FaultKind::race, {"buffer[31 - thread]", "buffer[thread] = in[thread]"});
}

TEST_CASE_METHOD(Arrays, "nothing orders the teams of one kernel") {
    openmp::shift_twice_in_one_kernel(in.data(), out.data(), n);
    require_fault(FaultKind::race, {"teams do not wait", "team 0", "team 1", "to[i] = from"});
}

TEST_CASE_METHOD(Arrays, "reductions and atomics are no race, and their updates are counted") {
    const int total = n * (n - 1) / 2;
    CHECK(openmp::sum_by_reduction(in.data(), n) == total);
    const offload::Launch reduction = clean_report().launches.at(0);
    CHECK(reduction.atomics <= reduction.threads_started + offload::default_teams);

    CHECK(openmp::sum_by_atomics(in.data(), n) == total);
    CHECK(clean_report().launches.at(0).atomics == n);
    CHECK(openmp::sum_by_floating_point_atomics(in.data(), n) == total);
    CHECK(clean_report().launches.at(0).atomics == n);
}

TEST_CASE_METHOD(Arrays, "a missing reduction is a race, although no update was lost") {
    const int total = n * (n - 1) / 2;
    CHECK(openmp::sum_with_race(in.data(), n) == total);
    require_fault(FaultKind::race, {"team 0 thread 0", "team 0 thread 1", "reduction"});

    CHECK(openmp::sum_reduced_only_within_teams(in.data(), n) == total);
    require_fault(FaultKind::race, {"team 0", "team 1", "sum += part"});
}
