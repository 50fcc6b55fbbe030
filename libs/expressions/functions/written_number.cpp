#include "expressions/functions/written_number.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <vector>

#include "text/number_text.hpp"

namespace weir::expressions {
namespace {

constexpr std::array<std::string_view, 5> wide_spaces{"\u00A0", "\u202F", "\u2009", "\u2007", "\t"};
/// Those that are written with letters alone.
constexpr std::string_view currency_words =
    " AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KRW MXN MYR "
    "NGN NOK NZD PHP PLN"
    " RMB RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR Fr Ft Kč R RM Rp Rs kr lei zł руб грн 円 元 ";

void replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size()))
    text.replace(at, old.size(), replacement);
}

bool is_plain_digit(char c) { return c >= '0' && c <= '9'; }

/// A known word, or a currency's symbol after up to three capitals, as in US$.
bool is_currency(std::string_view word) {
  if (word.ends_with('.')) word.remove_suffix(1);
  if (currency_words.find(" " + std::string(word) + " ") != std::string_view::npos) return true;
  const std::size_t capitals = std::min(word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), word.size());
  word.remove_prefix(std::min<std::size_t>(capitals, 3));
  utf8proc_int32_t code = 0;
  const auto size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(word.data()), std::ssize(word), &code);
  return size == std::ssize(word) && utf8proc_category(code) == UTF8PROC_CATEGORY_SC;
}

/// Whether what stands around the digits makes the number negative. Nothing if it is more than one sign and
/// one currency.
std::optional<bool> is_negative_by(std::string before, std::string after) {
  const auto opening = std::erase(before, '(');
  const auto closing = std::erase(after, ')');
  const auto minuses = std::erase(before, '-') + std::erase(after, '-');
  const auto pluses = std::erase(before, '+') + std::erase(after, '+');
  if (opening != closing || opening + minuses + pluses > 1) return std::nullopt;
  std::erase(before, ' ');
  std::erase(after, ' ');
  const std::string currency = before + after;
  const bool is_on_one_side = before.empty() || after.empty();
  const bool is_known =
      is_on_one_side ? currency.empty() || is_currency(currency) : is_currency(before) && is_currency(after);
  return is_known ? std::optional(opening + minuses == 1) : std::nullopt;
}

/// The digits before the mark, if they are in threes or as in 12,34,567, with one kind of separator.
std::optional<std::string> ungrouped(std::string_view whole) {
  const auto* separator = std::ranges::find_if_not(whole, is_plain_digit);
  if (separator == whole.end()) return std::string(whole);
  if (std::string_view(",. '").find(*separator) == std::string_view::npos || whole.starts_with('0'))
    return std::nullopt;
  std::vector<std::size_t> sizes{0};
  std::string digits;
  for (const char c : whole) {
    if (c != *separator && !is_plain_digit(c)) return std::nullopt;
    if (c == *separator) {
      sizes.push_back(0);
    } else {
      digits += c;
      ++sizes.back();
    }
  }
  const std::size_t middle = sizes.size() > 2 ? sizes[1] : 3;
  const bool is_regular =
      std::all_of(sizes.begin() + 1, sizes.end() - 1, [&](std::size_t size) { return size == middle; });
  const bool fits =
      sizes.back() == 3 && (middle == 2 || middle == 3) && sizes.front() > 0 && sizes.front() <= middle;
  return is_regular && fits ? std::optional(digits) : std::nullopt;
}

}  // namespace

std::optional<std::string> plain_number_in(std::string_view text, char decimal_mark) {
  constexpr std::size_t longest = 1000;
  if (text.size() > longest) return std::nullopt;
  std::string tidy(text);
  for (const std::string_view space : wide_spaces) replace_all(tidy, space, " ");
  replace_all(tidy, "\u2212", "-");
  replace_all(tidy, "\u2019", "'");

  std::size_t begin = tidy.find_first_of("0123456789");
  if (begin == std::string::npos) return std::nullopt;
  const std::size_t end = tidy.find_last_of("0123456789") + 1;
  // In Rs.50 the point ends the currency, and in $.50 it starts the number.
  const bool follows_letter = begin > 1 && std::isalpha(static_cast<unsigned char>(tidy[begin - 2])) != 0;
  if (begin > 0 && tidy[begin - 1] == decimal_mark && !follows_letter) --begin;
  const auto is_negative = is_negative_by(tidy.substr(0, begin), tidy.substr(end));

  const std::string_view body = std::string_view(tidy).substr(begin, end - begin);
  const std::size_t exponent = std::min(body.find_first_of("eE"), body.size());
  const std::size_t mark = std::min(body.find(decimal_mark), exponent);
  const auto whole = ungrouped(body.substr(0, mark));
  if (!is_negative || !whole) return std::nullopt;
  std::string plain = (*is_negative ? "-" : "") + (whole->empty() ? "0" : *whole);
  plain += mark < exponent ? "." + std::string(body.substr(mark + 1)) : std::string(body.substr(mark));
  return parse_numeral(plain) ? std::optional(plain) : std::nullopt;
}

}  // namespace weir::expressions
