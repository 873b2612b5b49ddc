#include <algorithm>

#include "fixture.hpp"

using offload::FaultKind;
using openacc::Wait;

TEST_CASE_METHOD(Arrays, "one queue, or a wait between two, orders a kernel and a copy") {
    const Wait wait = GENERATE(Wait::directive, Wait::polling);
    const int fetch_queue = GENERATE(1, 2);
    in[0] = 21;
    CHECK(openacc::double_values(in.data(), n, fetch_queue, fetch_queue != 1, wait) == 42);
    const offload::Report report = clean_report();
    CHECK(in.back() == 2 * (n - 1));
    CHECK(report.launches.at(0).openacc);
    CHECK(std::ranges::none_of(report.copies, &offload::Copy::may_overlap_kernel));
}

TEST_CASE_METHOD(Arrays, "each kind of missing wait is named") {
    SECTION("between queues") {
        openacc::double_values(in.data(), n, 2, false, Wait::directive);
        require_fault(FaultKind::unsynchronized, {"`in`", "an async kernel", "an async copy"});
    }
    SECTION("before the host reads") {
        openacc::double_values(in.data(), n, 1, false, Wait::never);
        require_fault(FaultKind::unsynchronized, {"`in`", "the host reads", "values[0]"});
    }
    SECTION("before the host writes") {
        openacc::overwrite_while_sending(in.data(), n);
        require_fault(FaultKind::unsynchronized, {"`in`", "the host writes", "values[0] = 0"});
    }
    SECTION("before the memory is freed") {
        openacc::double_and_free_early(in.data(), n);
        require_fault(FaultKind::unsynchronized, {"is freed", "exit data"});
    }
}

TEST_CASE_METHOD(Arrays, "queues on different parts of an array may overlap") {
    openacc::double_halves_in_two_queues(in.data(), n);
    const offload::Report report = clean_report();
    CHECK(in[1] == 2);
    CHECK(in.back() == 2 * (n - 1));
    CHECK(std::ranges::count_if(report.copies, [](const offload::Copy& copy) {
              return copy.array == "in" && copy.may_overlap_kernel;
          }) == 2);
}

TEST_CASE_METHOD(Arrays, "data that has entered is on the device until it leaves") {
    openacc::enter(in.data(), n);
    CHECK(clean_report().bytes_on_device >= bytes);
    openacc::leave(in.data(), n);
    CHECK(clean_report().bytes_on_device == 0);
}
