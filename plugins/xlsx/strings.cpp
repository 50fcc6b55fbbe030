#include "xlsx/strings.hpp"

#include <charconv>

namespace weir::xlsx {
namespace {

constexpr std::size_t escape_size = 7;

std::optional<std::uint32_t> escape_at(std::string_view text, std::size_t at) {
  const std::string_view escape = text.substr(at, escape_size);
  if (escape.size() < escape_size || !escape.starts_with("_x") || !escape.ends_with('_')) return std::nullopt;
  std::uint32_t unit = 0;
  const char* end = &escape.back();
  return std::from_chars(&escape[2], end, unit, 16).ptr == end ? std::optional(unit) : std::nullopt;
}

bool is_high_surrogate(std::uint32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
bool is_low_surrogate(std::uint32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }

std::string unescaped(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    const std::optional<std::uint32_t> unit = escape_at(text, at);
    const std::uint32_t next = unit ? escape_at(text, at + escape_size).value_or(0) : 0;
    if (unit && is_high_surrogate(*unit) && is_low_surrogate(next)) {
      append_code_point(out, 0x10000 + ((*unit - 0xD800) << 10U) + (next - 0xDC00));
      at += 2 * escape_size;
    } else if (unit && !is_high_surrogate(*unit) && !is_low_surrogate(*unit)) {
      append_code_point(out, *unit);
      at += escape_size;
    } else {
      out += text[at];
      ++at;
    }
  }
  return out;
}

void read_piece(XmlPull& xml, std::string& out) {
  const std::size_t from = out.size();
  xml.read_text(out);
  unescape_string(out, from);
}

}  // namespace

void unescape_string(std::string& text, std::size_t from) {
  if (text.find("_x", from) != std::string::npos)
    text.replace(from, std::string::npos, unescaped(std::string_view(text).substr(from)));
  const std::string_view added = std::string_view(text).substr(from);
  if (utf8_prefix(added) != added.size()) throw damaged_workbook(quote(added, 40) + " is not UTF-8");
}

void read_rich_text(XmlPull& xml, std::string& out) {
  for (const std::size_t string = xml.depth(); xml.next_child(string);) {
    if (xml.name() == "t") {
      read_piece(xml, out);
    } else if (xml.name() == "r") {
      for (const std::size_t run = xml.depth(); xml.next_child(run);) {
        if (xml.name() == "t") read_piece(xml, out);
      }
    }
  }
}

SharedStrings::SharedStrings(XmlPull& xml) {
  constexpr std::size_t block_bytes = std::size_t{256} << 10;
  if (!xml.next_child(0)) return;
  std::string text;
  std::size_t bytes = 0;
  while (xml.next_child(1)) {
    if (xml.name() != "si") continue;
    text.clear();
    read_rich_text(xml, text);
    bytes += text.size() + sizeof(std::string_view);
    if (bytes > max_bytes) throw failure("its shared strings take more than 2 GiB, which is the limit");
    const bool has_room =
        !blocks_.empty() && blocks_.back().capacity() - blocks_.back().size() >= text.size();
    if (!has_room) blocks_.emplace_back().reserve(std::max(block_bytes, text.size()));
    std::string& block = blocks_.back();
    block += text;
    strings_.push_back(std::string_view(block).substr(block.size() - text.size()));
  }
}

std::string_view SharedStrings::at(std::string_view number) const {
  std::size_t index = 0;
  const char* end = number.data() + number.size();
  const auto parsed = std::from_chars(number.data(), end, index);
  if (parsed.ptr != end || parsed.ec != std::errc() || index >= strings_.size())
    throw damaged_workbook("a cell has the shared string " + quote(number, 20) + ", which is not there");
  return strings_[index];
}

}  // namespace weir::xlsx
