// Source code as its characters alone, so that neither comments nor formatting affect a match.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace course {

struct BareCode {
    std::string text;                  // With no comments, and no spacing outside literals.
    std::vector<std::size_t> offsets;  // Where each character of `text` stood in the source.
};

BareCode bare_code(std::string_view source);

struct SourceSpan {
    std::size_t start = 0;
    std::size_t length = 0;
};

// The value after `before`, up to the next `;` or `)`. Of length 0 if the code has none: a student
// may have left an earlier value in a comment.
SourceSpan find_value(std::string_view source, std::string_view before);

// Whether `word` is a whole keyword or name in the source, outside its comments.
bool has_word(std::string_view source, std::string_view word);

// The number, from 1, of the line that holds `offset`.
std::size_t line_at(std::string_view source, std::size_t offset);

}  // namespace course
