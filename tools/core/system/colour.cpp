#include "system/colour.hpp"

#include <unistd.h>

#include <array>

#include "system/process.hpp"

namespace course {

bool stdout_is_screen() {
    return isatty(STDOUT_FILENO) != 0 && environment_variable("TERM") != "dumb";
}

std::string paint(std::string_view text, Colour colour) {
    if (!stdout_is_screen() || !environment_variable("NO_COLOR").empty()) return std::string(text);
    constexpr std::array codes = {"1", "2", "1;31", "1;32", "1;33"};
    return std::string("\x1b[") + codes.at(static_cast<std::size_t>(colour)) + 'm' +
           std::string(text) + "\x1b[0m";
}

}  // namespace course
