#include "xlsx/xml_pull.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace weir::xlsx {
namespace {

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Takes a name from the front of `rest`, and gives it without its prefix.
std::string_view take_name(std::string_view& rest) {
  std::size_t begin = 0;
  std::size_t end = 0;
  for (; end < rest.size(); ++end) {
    const char c = rest[end];
    if (is_blank(c) || c == '>' || c == '/' || c == '=') break;
    if (c == ':') begin = end + 1;
  }
  const std::string_view name(rest.data() + begin, end - begin);
  rest.remove_prefix(end);
  return name;
}

void skip_blanks(std::string_view& rest) {
  while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
}

void append_entity(std::string& out, std::string_view name) {
  constexpr std::array<std::pair<std::string_view, char>, 5> named{
      {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}}};
  for (const auto& [known, character] : named) {
    if (name != known) continue;
    out += character;
    return;
  }
  const bool is_hex = name.starts_with("#x");
  const std::string_view digits = name.substr(std::min<std::size_t>(is_hex ? 2 : 1, name.size()));
  const char* last = digits.data() + digits.size();
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(digits.data(), last, code, is_hex ? 16 : 10);
  if (!name.starts_with('#') || error != std::errc() || end != last || code > 0x10FFFF)
    throw damaged_workbook("its XML has the unknown entity " + quote(name, 20));
  append_code_point(out, code);
}

/// Undoes entities, and makes each line end a line feed, as XML asks.
void append_decoded(std::string& out, std::string_view raw) {
  while (!raw.empty()) {
    const auto* special = std::ranges::find_if(raw, [](char c) { return c == '&' || c == '\r'; });
    out.append(raw.begin(), special);
    raw.remove_prefix(special - raw.begin());
    if (raw.starts_with('\r')) {
      out += '\n';
      raw.remove_prefix(raw.starts_with("\r\n") ? 2 : 1);
    } else if (!raw.empty()) {
      const std::size_t end = raw.find(';');
      if (end == std::string_view::npos) throw damaged_workbook("its XML has a bare &");
      append_entity(out, raw.substr(1, end - 1));
      raw.remove_prefix(end + 1);
    }
  }
}

}  // namespace

void append_code_point(std::string& out, std::uint32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  unsigned following = 1;
  if (code >= 0x800) following = code < 0x10000 ? 2 : 3;
  constexpr std::array<unsigned, 4> leads{0, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(leads[following] | code >> (6 * following));
  for (unsigned left = following; left > 0; --left)
    out += static_cast<char>(0x80U | (code >> (6 * (left - 1)) & 0x3FU));
}

bool XmlPull::next_child(std::size_t depth) {
  while (depth_ >= depth) {
    const Token token = next();
    if (token == Token::Start && depth_ == depth + 1) return true;
    if (token == Token::Last) break;
  }
  return false;
}

std::string_view XmlPull::raw_attribute(std::string_view name) const {
  for (const Attribute& each : attributes_) {
    if (each.name == name) return each.value;
  }
  return {};
}

std::string XmlPull::attribute(std::string_view name) const {
  std::string value;
  append_decoded(value, raw_attribute(name));
  return value;
}

void XmlPull::read_text(std::string& out) {
  for (const std::size_t depth = depth_; depth_ >= depth;) {
    const Token token = next();
    if (token == Token::Text) append_decoded(out, text_);
    if (token == Token::Verbatim) out += text_;
    if (out.size() > max_token_bytes) throw damaged_workbook("a text or a row in it is longer than 64 MiB");
  }
}

XmlPull::Token XmlPull::next() {
  if (is_self_closing_) {
    is_self_closing_ = false;
    --depth_;
    return Token::End;
  }
  while (true) {
    if (const auto token = scan()) return *token;
    if (refill()) continue;
    if (depth_ > 0) throw damaged_workbook("the XML of one of its parts ends too soon");
    return Token::Last;
  }
}

std::optional<XmlPull::Token> XmlPull::scan() {
  const std::string_view rest(buffer_.data() + begin_, end_ - begin_);
  if (rest.size() < 2) return std::nullopt;
  if (rest[0] != '<') {
    const std::size_t end = rest.find('<');
    if (end == std::string_view::npos) return std::nullopt;
    text_ = rest.substr(0, end);
    begin_ += end;
    return Token::Text;
  }
  if (rest[1] == '/') {
    const auto* close = std::ranges::find(rest, '>');
    if (close == rest.end()) return std::nullopt;
    if (depth_ == 0) throw damaged_workbook("its XML closes an element that is not open");
    begin_ += close - rest.begin() + 1;
    --depth_;
    return Token::End;
  }
  if (rest[1] == '?') return scan_between(rest, "<?", "?>", Token::Ignored);
  if (rest[1] != '!') return scan_start_tag(rest);
  if (rest.size() < 3) return std::nullopt;
  if (rest[2] == '-') return scan_between(rest, "<!--", "-->", Token::Ignored);
  if (rest[2] == '[') return scan_between(rest, "<![CDATA[", "]]>", Token::Verbatim);
  throw damaged_workbook("its XML has a DTD, which a workbook may not");
}

std::optional<XmlPull::Token> XmlPull::scan_between(std::string_view rest, std::string_view open,
                                                    std::string_view close, Token token) {
  const std::size_t end = rest.find(close, open.size());
  if (end == std::string_view::npos) return std::nullopt;
  text_ = rest.substr(open.size(), end - open.size());
  begin_ += end + close.size();
  return token;
}

std::optional<XmlPull::Token> XmlPull::scan_start_tag(std::string_view rest) {
  constexpr std::size_t most_attributes = 1000;
  rest.remove_prefix(1);
  name_ = take_name(rest);
  attributes_.clear();
  for (skip_blanks(rest); !rest.starts_with('>') && !rest.starts_with("/>"); skip_blanks(rest)) {
    const std::string_view name = take_name(rest);
    skip_blanks(rest);
    if (rest.size() < 2) return std::nullopt;
    const bool has_equals = rest.front() == '=';
    rest.remove_prefix(1);
    skip_blanks(rest);
    if (rest.empty()) return std::nullopt;
    const char mark = rest.front();
    if (!has_equals || (mark != '"' && mark != '\'') || attributes_.size() == most_attributes)
      throw damaged_workbook("its XML has a malformed tag, " + quote(name_, 20));
    rest.remove_prefix(1);
    const auto* close = std::ranges::find(rest, mark);
    if (close == rest.end()) return std::nullopt;
    attributes_.push_back({name, {rest.begin(), close}});
    rest.remove_prefix(close - rest.begin() + 1);
  }
  is_self_closing_ = rest.front() == '/';
  begin_ = end_ - rest.size() + (is_self_closing_ ? 2 : 1);
  ++depth_;
  return Token::Start;
}

/// It at least doubles what is pending, so that a long token is not scanned again and again.
bool XmlPull::refill() {
  constexpr std::size_t least_room = std::size_t{256} << 10;
  const std::size_t pending = end_ - begin_;
  if (pending > max_token_bytes) throw damaged_workbook("a tag or a text in it is longer than 64 MiB");
  if (pending > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, pending);
  begin_ = 0;
  end_ = pending;
  buffer_.resize(std::max({buffer_.size(), least_room, 2 * pending + 1}));
  while (end_ <= 2 * pending) {
    const std::size_t count = read_(std::span(buffer_).subspan(end_));
    if (count == 0) break;
    end_ += count;
  }
  return end_ > pending;
}

}  // namespace weir::xlsx
