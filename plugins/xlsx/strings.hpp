// A workbook's text: plain or rich, shared or in its cell.
#pragma once

#include <deque>

#include "xlsx/xml_pull.hpp"

namespace weir::xlsx {

/// Undoes the _x000D_ by which a workbook holds what XML can't, in `text` from `from` on. Throws unless that
/// is then UTF-8.
void unescape_string(std::string& text, std::size_t from);

/// Appends the text of the <si> or <is> that has just started. Phonetic guides are no part of it.
void read_rich_text(XmlPull& xml, std::string& out);

class SharedStrings {
 public:
  /// With 16 bytes for each string.
  static constexpr std::size_t max_bytes = std::size_t{2} << 30;

  SharedStrings() = default;
  explicit SharedStrings(XmlPull& xml);

  /// Throws if there is none of that number.
  std::string_view at(std::string_view number) const;

 private:
  std::deque<std::string> blocks_;  // Each has its full capacity from the start.
  std::deque<std::string_view> strings_;
};

}  // namespace weir::xlsx
