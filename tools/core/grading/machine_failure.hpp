// Tells a failure of the machine from a failure of an answer. The first is never a verdict.
#pragma once

#include <string>

#include "system/process.hpp"

namespace course {

// Call these after a build or a test has failed. Each throws if the machine may be the cause, with
// the cure and with `output`, which is what the failed step printed.

void require_disk_space(const fs::path& scratch, const std::string& output);

// An answer can imitate the signs that these two look for, so they are not for hand-ins.
void require_working_compiler(const std::string& output);
void require_not_killed(const Exit& exit);

}  // namespace course
