#include "xlsx/formats.hpp"

#include <algorithm>
#include <map>

#include "text/number_text.hpp"

namespace weir::xlsx {
namespace {

using Shows = Format::Shows;

/// The formats that a workbook needn't spell. Those from 27 on are East Asian and Thai.
Format built_in(std::int64_t id) {
  const auto within = [id](int first, int last) { return id >= first && id <= last; };
  if (id == 46 || id == 79) return {Shows::Duration};
  if (id == 22 || id == 77) return {Shows::DateAndTime};
  if (within(18, 21) || within(32, 35) || within(45, 47) || within(75, 80)) return {Shows::Time};
  if (within(14, 17) || within(27, 36) || within(50, 58) || within(71, 81)) return {Shows::Date};
  return {};
}

/// The part for positive numbers, in lower case, without literal text, colours and locales. An elapsed time's
/// [h] becomes a [.
std::string symbols_of(std::string_view code) {
  std::string symbols;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char c = ascii_lower(code[at]);
    if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (c == '"') {
      at = std::min(code.find('"', at + 1), code.size());
    } else if (c == '[') {
      const std::size_t close = std::min(code.find(']', at), code.size());
      const std::string_view inside = code.substr(at + 1, close - at - 1);
      if (!inside.empty() && inside.find_first_not_of("hHmMsS") == std::string_view::npos) symbols += '[';
      at = close;
    } else {
      symbols += c;
    }
  }
  return symbols;
}

}  // namespace

Format Format::of_code(std::string_view code) {
  const std::string symbols = symbols_of(code);
  const auto has = [&](const char* any) { return symbols.find_first_of(any) != std::string::npos; };
  if (has("[")) return {Shows::Duration};
  const bool has_time = has("hs");
  const bool has_date = has("dy") || (has("m") && !has_time);
  // Some programs write a unit with no quotes, as in "0.0 days".
  const bool is_number = has("#?@") || symbols.starts_with('0') || symbols.starts_with("general");
  if (is_number || (!has_date && !has_time)) {
    const std::string whole = symbols.substr(0, symbols.find_first_of(".e/"));
    return {Shows::Number, static_cast<std::size_t>(std::ranges::count(whole, '0'))};
  }
  if (!has_time) return {Shows::Date};
  if (!has_date) return {Shows::Time};
  return {code.ends_with("\"UTC\"") ? Shows::UtcTime : Shows::DateAndTime};
}

std::vector<Format> read_formats(XmlPull& xml) {
  const auto id_of = [&] { return parse_int(xml.raw_attribute("numFmtId")).value_or(0); };
  std::map<std::int64_t, Format> spelt;
  std::vector<std::int64_t> ids;
  if (!xml.next_child(0)) return {};
  while (xml.next_child(1)) {
    if (xml.name() == "numFmts") {
      while (xml.next_child(2)) spelt[id_of()] = Format::of_code(xml.attribute("formatCode"));
    } else if (xml.name() == "cellXfs") {
      while (xml.next_child(2)) ids.push_back(id_of());
    }
  }
  std::vector<Format> formats;
  for (const std::int64_t id : ids) formats.push_back(spelt.contains(id) ? spelt[id] : built_in(id));
  return formats;
}

}  // namespace weir::xlsx
