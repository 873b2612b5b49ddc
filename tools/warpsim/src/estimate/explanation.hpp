// Says what limits a launch, which lines cost most, and where the estimate is in doubt.
#pragma once

#include "whole_grid.hpp"

namespace warpsim {

Estimate explain(const GridTime& time, const Recorder& recorded, const MachineCode& code,
                 const Placement& placed, const Gpu& gpu, const Sources& sources);

}  // namespace warpsim
