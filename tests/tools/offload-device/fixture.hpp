#pragma once

#include <course/catch.hpp>

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

#include "offload/device.hpp"
#include "programs.hpp"

// Two watched arrays: `in` holds 0, 1, 2, ... and `out` zeros.
struct Arrays {
    static constexpr int n = 10000;
    static constexpr std::size_t bytes = n * sizeof(int);

    Arrays() {
        if (!offload::attached()) {
            std::puts("skipped: this libgomp does not load the grading device");
            std::exit(77);
        }
        offload::take_report();
        std::iota(in.begin(), in.end(), 0);
        offload::watch("in", in.data(), bytes);
        offload::watch("out", out.data(), bytes);
    }

    // How many elements, from the first on, are one more than their input.
    [[nodiscard]] int incremented() const {
        int count = 0;
        while (count < n && out[count] == in[count] + 1) ++count;
        return count;
    }

    static offload::Report clean_report() {
        offload::Report report = offload::take_report();
        if (!report.faults.empty()) FAIL(report.faults.front().message);
        return report;
    }

    static void require_fault(offload::FaultKind kind, const std::vector<std::string>& phrases) {
        const offload::Report report = offload::take_report();
        REQUIRE_FALSE(report.faults.empty());
        const offload::Fault& fault = report.faults.front();
        INFO(fault.message);
        CHECK(fault.kind == kind);
        for (const std::string& phrase : phrases) {
            CAPTURE(phrase);
            CHECK(fault.message.find(phrase) != std::string::npos);
        }
    }

    std::vector<int> in = std::vector<int>(n);
    std::vector<int> out = std::vector<int>(n);
};
