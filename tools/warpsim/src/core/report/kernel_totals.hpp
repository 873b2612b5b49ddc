// Each kernel's launches added together, for people to read.
#pragma once

#include "warpsim/report.hpp"

namespace warpsim {

// Its shape and resources are those of its largest launch.
struct KernelTotal : Launch {
    std::uint64_t launches = 0;
};

std::vector<KernelTotal> kernel_totals(const Report& report);

// The faults, the totals and the source files that they name, as JSON for the HTML page.
std::string page_data(const Report& report);

}  // namespace warpsim
