// Cutting an expression into tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weir::expressions {

enum class Lexeme : std::uint8_t { Word, QuotedName, Text, Number, Symbol, End };

struct Token {
  Lexeme kind;
  std::string text;  // Without its quotes.
  std::size_t at;
};

/// The last token is the End. Throws a mistake that points into `text`.
std::vector<Token> tokenize(std::string_view text);

}  // namespace weir::expressions
