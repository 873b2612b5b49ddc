// Colour for stdout: only on a terminal that has it, and never if NO_COLOR is set.
#pragma once

#include <string>
#include <string_view>

namespace course {

enum class Colour { bold, faint, red, green, yellow };

// Whether stdout is a terminal that takes escape sequences.
bool stdout_is_screen();

std::string paint(std::string_view text, Colour colour);

}  // namespace course
