// Chooses the likeliest cure for a race.
#pragma once

#include <string>

#include "observers/shadow_memory.hpp"

namespace warpsim {

inline constexpr std::string_view active_mask_advice =
    "__syncwarp(__activemask()) waits only for the lanes that happen to be together, which may be "
    "one. Name the lanes that must wait: __syncwarp() with no mask is for all 32.";

// `one_element`: several lanes of the later access go to the same address. `overwrites`: the bytes
// already held a value.
std::string race_advice(const Sources& sources, const AccessRecord& earlier,
                        const AccessRecord& later, bool shared, bool one_element, bool overwrites);

}  // namespace warpsim
