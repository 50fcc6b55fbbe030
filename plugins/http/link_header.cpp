#include "http/link_header.hpp"

#include <weir/error.hpp>

namespace weir::http {
namespace {

/// Takes `text` up to the first of `stops` that is not in quotes. Gives that without its quotes.
std::string take_until(std::string_view& text, std::string_view stops) {
  std::string taken;
  for (bool is_quoted = false; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (!is_quoted && stops.find(c) != std::string_view::npos) break;
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted && c == '\\' && text.size() > 1) {
      text.remove_prefix(1);
      taken += text.front();
    } else if (is_quoted || (c != ' ' && c != '\t')) {
      taken += ascii_lower(c);
    }
  }
  return taken;
}

bool says_next(const std::string& parameter) {
  constexpr std::string_view rel = "rel=";
  return parameter.starts_with(rel) &&
         (" " + parameter.substr(rel.size()) + " ").find(" next ") != std::string::npos;
}

}  // namespace

std::optional<std::string> next_link_in(std::string_view header) {
  while (true) {
    const std::size_t open = header.find('<');
    const std::size_t close = header.find('>', open);
    if (close == std::string_view::npos) return std::nullopt;
    const std::string_view target = header.substr(open + 1, close - open - 1);
    header.remove_prefix(close + 1);
    take_until(header, ";,");
    while (header.starts_with(';')) {
      header.remove_prefix(1);
      if (says_next(take_until(header, ";,"))) return std::string(target);
    }
  }
}

}  // namespace weir::http
