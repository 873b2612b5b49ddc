// Chooses the likeliest cure for a race.
#pragma once

#include <string>

#include "observers/shadow_memory.hpp"

namespace warpsim {

// `one_element`: several lanes of the later access go to the same address. `overwrites`: the bytes
// already held a value.
std::string race_advice(const Sources& sources, const AccessRecord& earlier,
                        const AccessRecord& later, bool shared, bool one_element, bool overwrites);

}  // namespace warpsim
