// What a test recorded of its own progress: tools/harness/src/verdict.cpp is the other end.
// An exit status of 0 proves nothing, since the answer can call exit(0).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grading/verdict.hpp"
#include "system/files.hpp"

namespace course {

struct TestEvents {
    int started = 0;  // Under a launcher such as mpirun, one for each process.
    int passed = 0;
    bool failed = false;
    std::string test_case;  // The last that began.
    std::string device;
    std::optional<std::string> skip_reason;
    std::optional<double> milliseconds;
    std::vector<std::string> counts;
    std::optional<EstimatedTime> estimate;

    [[nodiscard]] bool all_passed() const {
        return started > 0 && passed == started && !test_case.empty();
    }
};

TestEvents read_test_events(const fs::path& path);

}  // namespace course
