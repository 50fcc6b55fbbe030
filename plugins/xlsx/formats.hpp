// What a cell's number format says of its number.
#pragma once

#include "xlsx/xml_pull.hpp"

namespace weir::xlsx {

struct Format {
  enum class Shows : std::uint8_t { Number, Date, Time, DateAndTime, UtcTime, Duration };

  /// Of a code such as yyyy-mm-dd.
  static Format of_code(std::string_view code);

  Shows shows = Shows::Number;
  std::size_t least_digits = 0;  // Before the point: zeros make up a number that has fewer.
};

/// The format of each style in styles.xml.
std::vector<Format> read_formats(XmlPull& xml);

}  // namespace weir::xlsx
