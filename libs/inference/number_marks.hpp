// Numbers with a decimal comma, or with a mark between their thousands.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weir {

struct NumberMarks {
  char decimal = '.';  // Or 0 where no mark can be trusted, and only bare digits are a number.
  char thousands = 0;  // A space stands for the no-break ones too, and an apostrophe for the curly one.
  bool operator==(const NumberMarks&) const = default;
};

/// The mark at the start of `text`, as NumberMarks names it, and its length in bytes.
std::pair<char, std::size_t> leading_mark(std::string_view text);

/// `text` with a decimal point and no thousands marks, or nothing where a mark is out of place.
std::optional<std::string> without_marks(std::string_view text, NumberMarks marks);

}  // namespace weir
