// What an answer may see of the machine. Nothing is visible unless it is listed: the system, the
// toolchains, and of the course only headers and the files that the exercise's recipe declares.
#pragma once

#include <vector>

#include "records.hpp"

namespace course::grade {

struct View {
    Arguments mounts;                    // Bubblewrap's options.
    std::vector<fs::path> course_files;  // If one changes, a grade may.
};

// `exposed` are shown as well. `hidden` stay out of sight even inside a folder that is shown.
View view_for(const Catalog& course, const Recipe& recipe, const std::vector<fs::path>& exposed,
              const std::vector<fs::path>& hidden);

}  // namespace course::grade
