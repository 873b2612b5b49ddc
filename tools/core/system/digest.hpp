// SHA-256, cut to 32 hexadecimal digits.
#pragma once

#include <string>
#include <string_view>

namespace course {

std::string digest(std::string_view bytes);

}  // namespace course
