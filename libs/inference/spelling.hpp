// How values are spelt in a text format. spellings.hpp has the options that say so.
#pragma once

#include <weir/options.hpp>

#include "text/date_format.hpp"

namespace weir {

/// A value as it stands in the input, without quotes or escapes. It is null where its data() is.
using TextCell = std::string_view;

/// Cells of one column. Buffer::padding readable bytes follow each that is not null.
using Cells = std::span<const TextCell>;

inline bool is_null(TextCell cell) { return cell.data() == nullptr; }

/// `text` without the spaces, no-break spaces, tabs and line ends around it.
std::string_view trimmed(std::string_view text);

/// How the values of one column are spelt.
struct Spelling {
  /// Applies `trim` and `null`. Every cell goes through this before it is profiled or read.
  TextCell clean(TextCell cell) const;
  bool cleans() const { return trim || !nulls.empty(); }

  TextList nulls;
  bool trim = false;
  char decimal = 0;    // 0 where the values must tell.
  char thousands = 0;  // Likewise.
  std::optional<DateFormat> date_format;
};

}  // namespace weir
