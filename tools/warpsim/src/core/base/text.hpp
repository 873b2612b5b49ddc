// Small pieces of text that messages share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpsim {

// 2047 gives "2,047".
std::string grouped(std::uint64_t number);

// "1 byte", "4,000 bytes".
std::string counted(std::uint64_t number, std::string_view noun);

std::string shortened(std::string_view text, std::size_t width);

constexpr std::size_t text_width = 100;

// `start`, and then the words in lines that begin below its end.
std::string wrapped(std::string start, std::string_view words);

std::string_view file_name(std::string_view path);

// The C++ name of a symbol, less the namespaces that nvcc invents. Equal in every build of a file.
std::string demangled(const std::string& symbol);

// A kernel's name with no return type or parameters: "ns::scale<float>".
std::string kernel_name(const std::string& symbol);

// A variable's own name, without the function or namespace that holds it.
std::string variable_name(const std::string& symbol);

}  // namespace warpsim
