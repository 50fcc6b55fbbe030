// The styles of the workbooks that weir writes.
#pragma once

#include <cstdint>
#include <string>

namespace weir::xlsx {

/// A decimal's style is `Whole` plus its scale.
enum class Style : std::uint8_t {
  General,
  Header,
  Date,
  Timestamp,
  FineTimestamp,
  UtcTime,
  FineUtcTime,
  Whole
};

/// The most digits after the point that a format may show.
inline constexpr int most_shown_scale = 30;

std::string styles_xml();

}  // namespace weir::xlsx
