#include "system/colour.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>

namespace course {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

}  // namespace

bool stdout_is_screen() { return isatty(STDOUT_FILENO) != 0 && variable("TERM") != "dumb"; }

std::string paint(std::string_view text, Colour colour) {
    if (!stdout_is_screen() || !variable("NO_COLOR").empty()) return std::string(text);
    constexpr std::array codes = {"1", "2", "1;31", "1;32", "1;33"};
    return std::string("\x1b[") + codes.at(static_cast<std::size_t>(colour)) + 'm' +
           std::string(text) + "\x1b[0m";
}

}  // namespace course
