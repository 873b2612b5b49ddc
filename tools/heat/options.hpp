// The command line. The launcher reads it first, so that a mistake in it costs no build.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "problem.hpp"

namespace heat {

struct Options {
    Problem problem;
    std::int64_t steps = 0;
    bool is_control = false;  // The default problem, whose answer is published.
    std::string backend;      // Empty: the fastest.
    std::string device;       // cpu, gpu or sim. Empty: any but sim.
    std::string png_folder;
    std::int64_t frames = 0;
    bool verify = false;
    bool list = false;
    bool mine = false;
    bool estimate = false;
    std::string gpu;         // For the estimate: a name, or a file of constants.
    int depth = 0;           // 0: the one in the solver's file.
    std::string build_into;  // For an installation: builds the back ends there, and runs none.
    bool self_check = false;
    int bench_samples = 0;  // For ./course bench: see sample.hpp.
};

// What a back end prints for --self-check. A status of 0 could also come from a student's exit().
inline constexpr const char* self_check_passed = "The self-check passed.";

// Parses the arguments and calls `run`. Returns the exit status: 1 if it throws, 2 for a Refusal.
int run_with_options(int count, char** values, const std::function<void(const Options&)>& run);

}  // namespace heat
