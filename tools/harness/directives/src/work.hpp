#pragma once

#include "course/directives.hpp"

namespace course::directives::detail {

// The floors that no OptOut has switched off, where the run is large enough to tell.
void require_floors(const Report& report);

}  // namespace course::directives::detail
