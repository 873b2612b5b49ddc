// What a launch's limit means, and what usually helps.
#pragma once

#include "warpsim/report.hpp"

namespace warpsim {

// One or two sentences, for a launch that has an estimate.
std::string advice_on(const Launch& launch, const RunEstimate& run);

}  // namespace warpsim
