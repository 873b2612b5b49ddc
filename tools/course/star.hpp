// What follows a pass of an exercise about speed: the estimated time, and the star.
#pragma once

#include <string>

#include "progress.hpp"
#include "workspace/workspace.hpp"

namespace course {

// Estimates the student's files, which passed when their fingerprint was `checked`, prints how they
// compare, and records a star that they earn. A `page` is drawn again, with the estimate in it.
// A failure is printed and not thrown, because the pass stands. Only Interrupted is thrown.
void compare_speed(Workspace& workspace, Progress& progress, const Recipe& exercise,
                   const std::string& checked, const fs::path& page = {});

// What to show while compare_speed runs.
inline constexpr const char* estimating_notice = "Estimating its time on an H100...";

}  // namespace course
