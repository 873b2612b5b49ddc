// Names threads, blocks and memory in messages.
#pragma once

#include <string>

#include "exec/access.hpp"
#include "report/fault_log.hpp"

namespace warpsim {

// "(3,0)", with z only if the extent has one.
std::string coordinates_text(u64 number, const Extent& extent);

// "in square(), block (0,0)"
std::string where(const Step& step);

// Code that is all a library's is blamed on the line that launched it.
Location location_in(const Grid& grid, LineId line);

// "thread (3,0) reads", at the step's line.
Note note(const Step& step, unsigned lane, std::string_view verb);
Note launch_note(const Grid& grid);

// "shared memory `tile`", "`d_in`", "a local array".
std::string describe(const Grid& grid, const Object& object);

std::string_view verb_for(AccessKind kind);

// "lane 5", "lanes 0-15, 31".
std::string lanes_text(LaneMask lanes);

}  // namespace warpsim
