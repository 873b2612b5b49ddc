// The command line.
#pragma once

#include <optional>
#include <vector>

#include "course.hpp"

namespace bench {

struct Options {
    Words ladders;  // Empty: all. Likewise for the next two.
    Words variants;
    std::vector<int> sizes;
    int samples = 0;  // 0: as many as a tenth of a second allows.
    bool mine = false;
    bool list = false;
    bool rehearse = false;  // For the tests: checks the CUDA rungs on warpsim, and times nothing.
    bool estimate = false;
    std::string gpu;          // For the estimate: a name, or a file of constants.
    std::vector<int> depths;  // For the heat ladder. Empty: those in the files.
    fs::path csv;
    fs::path markdown;

    [[nodiscard]] bool on_warpsim() const { return rehearse || estimate; }
};

// How the output of an estimate starts.
inline constexpr const char* estimates_heading = "These times are estimates, not measurements.";

// Empty if the user asked for help, and has had it. Throws on a mistake.
std::optional<Options> parse_options(int count, char** values);

}  // namespace bench
