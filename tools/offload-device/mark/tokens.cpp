#include "tokens.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string>

namespace offload::mark {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool in_name(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= 0x80;
}

std::size_t quoted_length(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
        end += text[end] == '\\' ? 2U : 1U;
    }
    return end + 1;
}

std::size_t token_length(std::string_view text) {
    if (text[0] == '"' || text[0] == '\'') {
        return quoted_length(text);
    }
    if (in_name(text[0])) {
        std::size_t end = 1;
        while (end < text.size() &&
               (in_name(text[end]) || (is_digit(text[0]) && text[end] == '\''))) {
            ++end;
        }
        if (text[end - 1] == 'R' && text.substr(end).starts_with('"')) {  // A raw string.
            std::string close(text.substr(end, text.find('(', end) - end));
            close[0] = ')';
            return std::min(text.find(close + '"', end), text.size()) + close.size() + 1;
        }
        return end;
    }
    for (const std::string_view sign : {"<<=", ">>=", "++", "--", "->", "::", "==", "!=", "<=",
                                        ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
        if (text[0] == sign[0] && text.starts_with(sign)) {
            return sign.size();
        }
    }
    return 1;
}

bool opens(std::string_view text) { return text == "(" || text == "[" || text == "{"; }

bool closes(std::string_view text) { return text == ")" || text == "]" || text == "}"; }

}  // namespace

bool Token::is_name() const {
    return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, in_name);
}

Tokens::Tokens(std::string_view source) {
    std::string_view file;
    int line = 1;
    while (!source.empty()) {
        std::size_t length = 1;
        if (source[0] == '#') {
            length = source.find('\n');
        } else if (std::isspace(static_cast<unsigned char>(source[0])) == 0) {
            length = token_length(source);
        }
        const std::string_view text = source.substr(0, length);
        source.remove_prefix(text.size());
        if (text.starts_with("# ") && text.find('"') != std::string_view::npos) {  // # 12 "file"
            std::from_chars(text.data() + 2, text.data() + text.size(), line);
            --line;
            file = text.substr(text.find('"'));
            file = file.substr(0, quoted_length(file));
        } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
            tokens_.push_back({text, file, line});
        }
        line += static_cast<int>(std::ranges::count(text, '\n'));
    }
}

std::size_t Tokens::after_brackets(std::size_t open) const {
    int depth = 0;
    std::size_t index = open;
    do {
        const std::string_view text = (*this)[index++].text;
        depth += (opens(text) ? 1 : 0) - (closes(text) ? 1 : 0);
    } while (depth > 0 && index < size());
    return index;
}

std::size_t Tokens::after_statement(std::size_t first) const {
    const Tokens& tokens = *this;
    const std::string_view word = tokens[first].text;
    if (tokens[first].is_pragma()) {
        return after_statement(first + 1);
    }
    if (word == "{") {
        return after_brackets(first);
    }
    if (word == "[" && tokens[first + 1].text == "[") {  // An attribute.
        return after_statement(after_brackets(first));
    }
    if (word == "for" || word == "while" || word == "switch") {
        return after_statement(after_brackets(first + 1));
    }
    if (word == "if") {
        const std::size_t condition = first + (tokens[first + 1].text == "constexpr" ? 2 : 1);
        const std::size_t end = after_statement(after_brackets(condition));
        return tokens[end].text == "else" ? after_statement(end + 1) : end;
    }
    std::size_t index = word == "do" ? after_statement(first + 1) : first;
    while (index < size() && tokens[index].text != ";") {
        index = opens(tokens[index].text) ? after_brackets(index) : index + 1;
    }
    return index + 1;
}

}  // namespace offload::mark
