#include "inference/spelling.hpp"

#include "inference/number_marks.hpp"

namespace weir {
namespace {

char thousands_mark(const std::string& text) {
  if (!text.empty()) {
    const auto [mark, length] = leading_mark(text);
    if (length == text.size() && std::string_view(",. '_").find(mark) != std::string_view::npos) return mark;
  }
  throw mistake(quote(text) + " can't stand between thousands")
      .in_option("thousands")
      .with_hint("give a comma, a point, a space, an apostrophe or an underscore");
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break = "\u00A0";
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; };
  while (!text.empty() && (is_space(text.front()) || text.starts_with(no_break))) {
    text.remove_prefix(is_space(text.front()) ? 1 : no_break.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(no_break))) {
    text.remove_suffix(is_space(text.back()) ? 1 : no_break.size());
  }
  return text;
}

void Spelling::declare(Description& description) {
  description.optional<TextList>("null", R"(Markers that stand for null, such as ["n/a", "-"].)")
      .option<bool>("trim", "Removes the spaces around text too, as it does around any other value.", "false")
      .optional<std::string>("decimal",
                             "The decimal mark. By default it is found where the values allow one reading.")
      .choices({".", ","})
      .optional<std::string>("thousands",
                             "The mark between thousands: a comma, a point, a space or an apostrophe.")
      .optional<std::string>("date_format", "How dates or times are spelt, as for strptime: %d/%m/%Y.");
}

Spelling::Spelling(const Options& options)
    : nulls(options.find<TextList>("null").value_or(TextList())),
      trim(options.find<bool>("trim").value_or(false)) {
  if (const auto mark = options.find<std::string>("decimal")) decimal = mark->front();
  if (const auto mark = options.find<std::string>("thousands")) thousands = thousands_mark(*mark);
  if (decimal != 0 && decimal == thousands) {
    throw mistake(R"("decimal" and "thousands" are the same mark)").in_option("thousands");
  }
  if (thousands == '.') decimal = ',';
  if (thousands == ',') decimal = '.';
  if (const auto pattern = options.find<std::string>("date_format")) {
    date_format = for_option("date_format", [&] { return DateFormat(*pattern); });
  }
}

TextCell Spelling::clean(TextCell cell) const {
  if (is_null(cell)) return cell;
  const std::string_view bare = trimmed(cell);
  for (const auto& marker : nulls) {
    if (bare == marker || cell == marker) return {};
  }
  return trim ? bare : cell;
}

}  // namespace weir
