#include "job/yaml_scalar.hpp"

#include <algorithm>
#include <charconv>

#include "text/number_text.hpp"

namespace weir::core {
namespace {

bool is_one_of(const std::string& text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

/// 0x1F and 0o17.
std::optional<std::string> based_number(const std::string& text) {
  if (!text.starts_with("0x") && !text.starts_with("0o")) return std::nullopt;
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + 2, end, number, text[1] == 'x' ? 16 : 8);
  return parsed.ptr == end && parsed.ec == std::errc() ? std::optional(std::to_string(number)) : std::nullopt;
}

/// As JSON spells it.
std::optional<std::string> decimal_number(const std::string& text) {
  const auto numeral = parse_numeral(text);
  const bool is_code = numeral && numeral->whole.size() > 1 && numeral->whole.starts_with('0');
  if (!numeral || is_code) return std::nullopt;
  std::string json = numeral->negative ? "-" : "";
  json += numeral->whole.empty() ? "0" : numeral->whole;
  if (numeral->has_point) json += "." + std::string(numeral->fraction.empty() ? "0" : numeral->fraction);
  return json + text.substr(std::min(text.find_first_of("eE"), text.size()));
}

Setting resolved_scalar(const std::string& text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return {};
  if (is_one_of(text, {"true", "True", "TRUE"})) return true;
  if (is_one_of(text, {"false", "False", "FALSE"})) return false;
  if (const auto number = based_number(text)) return {Setting::Form::Number, *number};
  if (const auto number = decimal_number(text)) return {Setting::Form::Number, *number};
  return text;
}

}  // namespace

Setting plain_scalar(const std::string& text) {
  Setting value = resolved_scalar(text);
  value.plain = text;
  return value;
}

}  // namespace weir::core
