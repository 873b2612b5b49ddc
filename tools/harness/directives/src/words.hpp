#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace course::directives::detail {

// For example "1 team" or "2 teams".
inline std::string count(std::size_t number, std::string_view noun, std::string_view plural = {}) {
    if (number == 1) return fmt::format("1 {}", noun);
    return plural.empty() ? fmt::format("{} {}s", number, noun)
                          : fmt::format("{} {}", number, plural);
}

}  // namespace course::directives::detail
