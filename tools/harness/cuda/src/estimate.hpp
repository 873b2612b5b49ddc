// What time_on_device and time_on_host do under WARPSIM_ESTIMATE. For warpsim only.
#pragma once

#include <functional>

namespace course::detail {

// Reports the estimated time of `work`, multiplied by `factor`. It then ends the program, because
// the test would go on to compare results, and those are incomplete.
[[noreturn]] void estimate_and_exit(const std::function<void()>& work, double factor);

}  // namespace course::detail
