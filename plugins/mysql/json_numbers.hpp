// The numbers in JSON that a server's `json` would change, which it does without a warning.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weir::my {

/// How a server keeps a number in JSON that is not a whole one of 64 bits.
enum class JsonNumbers : std::uint8_t {
  AsWritten,      // MariaDB.
  NearestDouble,  // MySQL.
  RoughDouble,    // Older releases of MySQL, whose parser may miss the last digit.
};

/// A number that tells the last two apart: it comes back from a rough parser with a 4 at its end.
inline constexpr std::string_view telling_json_number = "0.9452706955539223";

/// The first number in `json`, which is valid, that may come back from the server as another.
std::optional<std::string_view> first_number_at_risk(std::string_view json, JsonNumbers kept);

}  // namespace weir::my
