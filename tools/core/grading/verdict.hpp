// What came of building and running an answer, and how that is put to its author.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace course {

enum class Outcome {
    passed,
    skipped,
    not_compiled,
    failed,  // The test said no, or did not reach its end.
};

// What the estimator made of a test's [.time] case.
struct EstimatedTime {
    double seconds = 0;
    std::string limit;  // Completes "limited by".
    std::string gpu;
    std::string size;            // The name of the test case.
    std::string next_step;       // The test's advice on how to get faster, if it has any.
    std::string costliest_line;  // As "matvec.cu:14", or empty.
    std::vector<std::string> caveats;
};

// Of one run.
struct Verdict {
    Outcome outcome = Outcome::failed;
    std::string device;
    std::string message;  // The compiler's or the test's words, or the reason for a skip.
    std::string seed;     // Empty if no test ran.
    fs::path page;        // warpsim's picture of the run, if there is one.
    std::optional<double> milliseconds;  // Measured.
    std::string unchecked;            // Names the checks that this machine could not make, and why.
    std::vector<std::string> counts;  // Of a pass: its figures, each beside its goal.
    std::optional<EstimatedTime> estimate;
};

// The first failure; else a skip, if there is one; else a pass.
Outcome overall(const std::vector<Verdict>& verdicts);

// 0 for a pass, 77 for a skip (which is what ctest is told to expect), else 1.
int exit_status(Outcome outcome);

// PASS, SKIP or FAIL, in colour if stdout is a terminal and NO_COLOR is not set.
std::string badge(Outcome outcome);

// A heading that names `subject` and the device, then the message and where to look next.
std::string describe(const Verdict& verdict, const std::string& subject);

}  // namespace course
