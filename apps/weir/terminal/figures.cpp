#include "terminal/figures.hpp"

#include <fmt/core.h>

#include <cmath>

namespace weir::app {
namespace {

/// Three digits, then `separator` and the prefix of the unit.
std::string scaled(double value, std::string_view separator) {
  if (value < 999.5) return fmt::format("{:.0f}{}", value, separator);
  std::string_view prefixes = "kMGTPE";
  for (value /= 1000; value >= 999.5 && prefixes.size() > 1; value /= 1000) prefixes.remove_prefix(1);
  const int places = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f}{}{}", value, places, separator, prefixes.front());
}

}  // namespace

std::string grouped(std::uint64_t count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", grouped(count / 1000), count % 1000);
}

std::string count_text(double count) { return scaled(count, ""); }

std::string bytes_text(double bytes) { return scaled(bytes, " ") + "B"; }

std::string duration_text(double seconds) {
  constexpr double longest = 1000 * 3600 - 1;
  const std::int64_t whole = std::llround(std::min(seconds, longest));
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace weir::app
