#include "tables/codes.hpp"

namespace weir::tables {

bool looks_numeric(std::string_view text) {
  std::size_t at = 0;
  const auto take = [&](std::string_view set) {
    const bool found = at < text.size() && set.find(text[at]) != std::string_view::npos;
    if (found) ++at;
    return found;
  };
  const auto take_all = [&](std::string_view set) {
    const std::size_t start = at;
    at = std::min(text.find_first_not_of(set, at), text.size());
    return at > start;
  };
  constexpr std::string_view spaces = " \t\n\v\f\r";
  constexpr std::string_view digits = "0123456789";
  take_all(spaces);
  take("+-");
  const bool whole = take_all(digits);
  const bool fraction = take(".") && take_all(digits);
  if (!whole && !fraction) return false;
  if (take("eE")) {
    take("+-");
    if (!take_all(digits)) return false;
  }
  take_all(spaces);
  return at == text.size();
}

bool is_code(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" -"), text.size()));
  const bool has_leading_zero =
      text.size() > 1 && text[0] == '0' && text.find_first_of("0123456789eE", 1) == 1;
  return (text.starts_with('+') || has_leading_zero) && looks_numeric(text);
}

std::string code_misfit(std::string_view text) {
  return quote(text) + " would not read back unchanged, since this column makes a number of it";
}

void refuse_codes(const Column& texts, std::vector<Misfit>& misfits) {
  for (std::uint32_t row = 0; row < texts.size(); ++row) {
    if (texts.is_null(row) || !is_code(texts.get<Text>(row))) continue;
    misfits.push_back({row, code_misfit(texts.get<Text>(row))});
  }
}

}  // namespace weir::tables
