#include "expressions/caret.hpp"

#include "expressions/characters.hpp"

namespace weir::expressions {

Error pointing(Error error, std::string_view text, std::size_t at) {
  constexpr std::size_t reach = 60;  // Bytes shown on each side.
  at = std::min(at, text.size());
  std::size_t begin = at;
  std::size_t end = at;
  while (begin > 0 && text[begin - 1] != '\n' && (at - begin < reach || continues_character(text[begin])))
    --begin;
  while (end < text.size() && text[end] != '\n' && (end - at < reach || continues_character(text[end])))
    ++end;

  std::string line = begin > 0 && text[begin - 1] != '\n' ? "..." : "";
  const std::size_t indent = line.size() + count_characters(text.substr(begin, at - begin));
  for (const char c : text.substr(begin, end - begin)) line += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  if (end < text.size() && text[end] != '\n') line += "...";

  error.hint =
      "  " + line + "\n  " + std::string(indent, ' ') + (error.hint.empty() ? "^" : "^\n" + error.hint);
  return error;
}

}  // namespace weir::expressions
