#include "text/size_text.hpp"

#include "text/number_text.hpp"
#include "text/pieces.hpp"

namespace weir {
namespace {

std::optional<std::uint64_t> unit_bytes(std::string_view unit) {
  if (unit.empty() || equal_ignoring_case(unit, "B")) return 1;
  const std::size_t power = std::string_view("kmgt").find(ascii_lower(unit.front()));
  const bool binary = equal_ignoring_case(unit.substr(1), "iB");
  if (power == std::string_view::npos || !(binary || equal_ignoring_case(unit.substr(1), "B")))
    return std::nullopt;
  std::uint64_t bytes = 1;
  for (std::size_t i = 0; i <= power; ++i) bytes *= binary ? 1024 : 1000;
  return bytes;
}

}  // namespace

std::optional<std::uint64_t> parse_size(std::string_view text) {
  // Exact, as 4.35 kB in doubles is 4349 bytes.
  constexpr int scale = 12;
  text = trimmed(text, " \t");
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const auto count = parse_decimal(text.substr(0, end), max_precision, scale);
  const auto unit = unit_bytes(trimmed(text.substr(end), " \t"));
  if (!count || !unit) return std::nullopt;
  const Int128 largest_count = Int128{INT64_MAX} * power_of_ten(scale) / *unit;
  if (*count <= 0 || *count > largest_count) return std::nullopt;
  const auto bytes = static_cast<std::uint64_t>(*count * *unit / power_of_ten(scale));
  return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

}  // namespace weir
