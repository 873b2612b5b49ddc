#include "system/source_text.hpp"

#include <algorithm>
#include <cctype>

namespace course {
namespace {

// Just past `closer`, or the end of the source if it never comes.
std::size_t past(std::string_view source, std::size_t from, std::string_view closer) {
    const std::size_t at = source.find(closer, from);
    return at == std::string_view::npos ? source.size() : at + closer.size();
}

// Just past the string or character literal that opens at `start`.
std::size_t past_literal(std::string_view source, std::size_t start) {
    std::size_t at = start + 1;
    while (at < source.size() && source[at] != source[start] && source[at] != '\n') {
        at += source[at] == '\\' ? 2 : 1;
    }
    return std::min(at + 1, source.size());
}

bool opens_literal(std::string_view source, std::size_t at) {
    if (source[at] == '"') return true;
    const bool separates_digits =
        at > 0 && std::isxdigit(static_cast<unsigned char>(source[at - 1])) != 0;
    return source[at] == '\'' && !separates_digits;
}

}  // namespace

BareCode bare_code(std::string_view source) {
    BareCode code;
    std::size_t at = 0;
    while (at < source.size()) {
        const std::string_view rest = source.substr(at);
        if (rest.starts_with("//")) {
            at = past(source, at, "\n");
        } else if (rest.starts_with("/*")) {
            at = past(source, at + 2, "*/");
        } else if (std::isspace(static_cast<unsigned char>(rest.front())) != 0 ||
                   rest.front() == '\\') {
            ++at;
        } else {
            const std::size_t end = opens_literal(source, at) ? past_literal(source, at) : at + 1;
            for (; at < end; ++at) {
                code.text += source[at];
                code.offsets.push_back(at);
            }
        }
    }
    return code;
}

SourceSpan find_value(std::string_view source, std::string_view before) {
    const BareCode code = bare_code(source);
    const std::string bare = bare_code(before).text;
    const std::size_t found = code.text.find(bare);
    const std::size_t end = code.text.find_first_of(";)", found);
    if (end == std::string::npos) return {};
    const std::size_t start = code.offsets[found + bare.size()];
    return {start, code.offsets[end] - start};
}

bool has_word(std::string_view source, std::string_view word) {
    const auto is_in_name = [&](std::size_t at) {
        return at < source.size() &&
               (source[at] == '_' || std::isalnum(static_cast<unsigned char>(source[at])) != 0);
    };
    const std::vector<std::size_t> offsets = bare_code(source).offsets;
    return std::any_of(offsets.begin(), offsets.end(), [&](std::size_t at) {
        return source.substr(at).starts_with(word) && (at == 0 || !is_in_name(at - 1)) &&
               !is_in_name(at + word.size());
    });
}

std::size_t line_at(std::string_view source, std::size_t offset) {
    const std::string_view before = source.substr(0, offset);
    return 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
}

}  // namespace course
