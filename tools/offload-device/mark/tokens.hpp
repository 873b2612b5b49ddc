// The tokens of preprocessed C++, and just enough grammar to find the end of a statement.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace offload::mark {

/// A whole `#pragma` line is one token. All views are into the source.
struct Token {
    std::string_view text;
    std::string_view file;  ///< In quotes, as the preprocessor wrote it.
    int line = 0;

    [[nodiscard]] bool is_pragma() const { return text.starts_with("#pragma"); }
    [[nodiscard]] bool is_name() const;
};

class Tokens {
public:
    explicit Tokens(std::string_view source);

    [[nodiscard]] std::size_t size() const { return tokens_.size(); }
    /// An empty token past the end.
    [[nodiscard]] Token operator[](std::size_t index) const {
        return index < size() ? tokens_[index] : Token{};
    }

    /// The index after the bracket that closes the one at `open`.
    [[nodiscard]] std::size_t after_brackets(std::size_t open) const;
    /// The index after the statement that begins at `first`, with any directives above it.
    [[nodiscard]] std::size_t after_statement(std::size_t first) const;

private:
    std::vector<Token> tokens_;
};

}  // namespace offload::mark
