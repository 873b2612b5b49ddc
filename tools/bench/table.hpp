// Results for people to read.
#pragma once

#include <string>
#include <vector>

#include "ladders.hpp"

namespace bench {

// A heading and a Markdown table of one ladder at one size. Its columns line up as plain text too.
std::string table(const Ladder& ladder, const std::vector<course::Timing>& timings);

}  // namespace bench
