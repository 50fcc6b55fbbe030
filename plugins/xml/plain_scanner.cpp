#include "xml/plain_scanner.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include <weir/error.hpp>

namespace weir::xml {
namespace {

/// Each is compared with those before it.
constexpr std::size_t most_attributes = 64;

enum ByteClass : std::uint8_t { StartsName = 1, InName = 2, InText = 4, InValue = 8 };

constexpr std::array<std::uint8_t, 256> byte_classes = [] {
  std::array<std::uint8_t, 256> classes{};
  for (char c = ' '; c < '\x7F'; ++c) {
    const bool starts_name = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == ':';
    const bool is_markup = c == '<' || c == '&';
    if (starts_name) classes[c] |= StartsName;
    if (starts_name || (c >= '0' && c <= '9') || c == '-' || c == '.') classes[c] |= InName;
    if (!is_markup && c != ']') classes[c] |= InText;
    if (!is_markup && c != '"' && c != '\'') classes[c] |= InValue;
  }
  classes['\t'] = InText;
  return classes;
}();

bool is_of(ByteClass wanted, char byte) {
  return (byte_classes[static_cast<unsigned char>(byte)] & wanted) != 0;
}

const char* after_all(ByteClass wanted, const char* at) {
  while (is_of(wanted, *at)) ++at;
  return at;
}

bool is_xml_character(std::uint32_t code) {
  if (code < ' ') return code == '\t' || code == '\n' || code == '\r';
  return code < 0xD800 || (code >= 0xE000 && code < 0xFFFE) || (code >= 0x10000 && code <= 0x10FFFF);
}

/// The character that `&name;` stands for, or 0.
std::uint32_t referenced_character(std::string_view name) {
  if (name == "amp") return '&';
  if (name == "lt") return '<';
  if (name == "gt") return '>';
  if (name == "quot") return '"';
  if (name == "apos") return '\'';
  if (!name.starts_with('#')) return 0;
  const bool is_hexadecimal = name.starts_with("#x");
  name.remove_prefix(is_hexadecimal ? 2 : 1);
  std::uint32_t code = 0;
  const char* const end = name.data() + name.size();
  const auto read = std::from_chars(name.data(), end, code, is_hexadecimal ? 16 : 10);
  return read.ec == std::errc() && read.ptr == end && is_xml_character(code) ? code : 0;
}

void append_character(Buffer& out, std::uint32_t code) {
  constexpr std::array<std::uint32_t, 4> lead_bits{0x00, 0xC0, 0xE0, 0xF0};
  constexpr std::array<std::uint32_t, 3> least_longer{0x80, 0x800, 0x10000};
  const auto following = std::ranges::upper_bound(least_longer, code) - least_longer.begin();
  out.push(static_cast<char>(lead_bits[following] | code >> (6 * following)));
  for (auto i = following - 1; i >= 0; --i) out.push(static_cast<char>(0x80U | (code >> (6 * i) & 0x3FU)));
}

}  // namespace

PlainScanner::Run PlainScanner::scan(std::string_view bytes, bool is_utf8) {
  bytes = bytes.substr(0, most_bytes);
  start_ = bytes.data();
  at_ = start_;
  end_ = start_ + bytes.size();
  is_utf8_ = is_utf8;
  lines_ = 0;
  tokens_.clear();
  attributes_.clear();
  open_.clear();
  decoded_.clear();
  decoded_.room(bytes.size());

  // Each loop below ends at a `<`, so none need look for the end of the bytes.
  const std::size_t last_tag = bytes.rfind('<');
  if (last_tag == std::string_view::npos) return {.stop_at = bytes.size()};
  end_ = start_ + last_tag;

  Run run{};
  std::size_t whole_tokens = 0;
  while (at_ < end_ && (*at_ == '<' ? take_markup() : take_text())) {
    if (!open_.empty()) continue;
    run = {.size = static_cast<std::size_t>(at_ - start_), .lines = lines_};
    whole_tokens = tokens_.size();
  }
  tokens_.resize(whole_tokens);
  run.stop_at = at_ - start_;
  run.is_cut_short = at_ == end_ && bytes.size() == most_bytes;
  return run;
}

[[gnu::always_inline]] inline void PlainScanner::add(Token::Kind kind, std::string_view text,
                                                     const char* from, std::uint32_t lines) {
  tokens_.push_back({text, static_cast<std::uint32_t>(from - start_),
                     static_cast<std::uint32_t>(at_ - start_), lines, 0, kind});
}

[[gnu::always_inline]] inline void PlainScanner::add_text(const char* from) {
  if (from != at_) add(Token::Kind::Text, {from, at_}, from, lines_);
}

bool PlainScanner::take_markup() {
  if (at_[1] == '/') return take_end_tag();
  return at_[1] == '!' ? take_cdata() : take_start_tag();
}

[[gnu::always_inline]] inline std::string_view PlainScanner::take_name() {
  const char* const from = at_;
  if (is_of(StartsName, *at_)) at_ = after_all(InName, at_ + 1);
  return {from, at_};
}

/// Gives whether there were any. It stops at a lone CR.
[[gnu::always_inline]] inline bool PlainScanner::skip_spaces() {
  const char* const from = at_;
  for (; *at_ == ' ' || *at_ == '\n' || *at_ == '\t' || (*at_ == '\r' && at_[1] == '\n'); ++at_) {
    if (*at_ == '\n') ++lines_;
  }
  return at_ != from;
}

bool PlainScanner::take_start_tag() {
  const char* const from = at_++;
  const std::uint32_t lines = lines_;
  const std::size_t first = attributes_.size();
  const std::string_view name = take_name();
  if (name.empty()) return false;
  while (skip_spaces() && is_of(StartsName, *at_)) {
    if (!take_attribute(first)) return false;
  }

  const bool is_empty = *at_ == '/';
  if (is_empty) ++at_;
  if (*at_ != '>') return false;
  ++at_;
  add(Token::Kind::Start, name, from, lines);
  tokens_.back().attribute_count = static_cast<std::uint16_t>(attributes_.size() - first);
  if (is_empty) {
    add(Token::Kind::End, {}, at_, lines_);
  } else {
    open_.push_back(name);
  }
  return true;
}

/// `first` is the place of its tag's first.
bool PlainScanner::take_attribute(std::size_t first) {
  const std::string_view name = take_name();
  const Attributes others = attributes().subspan(first);
  if (others.size() == most_attributes || std::ranges::find(others, name, &Attribute::name) != others.end())
    return false;
  skip_spaces();
  if (*at_ != '=') return false;
  ++at_;
  skip_spaces();
  const char quote = *at_;
  if (quote != '"' && quote != '\'') return false;

  const char* from = ++at_;
  const std::size_t decoded_from = decoded_.size();
  while (true) {
    at_ = after_all(InValue, at_);
    if (*at_ == quote) break;
    if (*at_ == '"' || *at_ == '\'') {
      ++at_;
    } else if (*at_ == '&') {
      decoded_.append({from, at_});
      if (!take_reference()) return false;
      from = at_;
    } else if (!take_wide_character()) {
      return false;
    }
  }
  const bool has_references = decoded_.size() > decoded_from;
  if (has_references) decoded_.append({from, at_});
  attributes_.push_back(
      {name, has_references ? decoded_.view().substr(decoded_from) : std::string_view(from, at_)});
  ++at_;
  return true;
}

bool PlainScanner::take_end_tag() {
  const char* const from = at_;
  const std::uint32_t lines = lines_;
  if (open_.empty() || !std::string_view(at_ + 2, end_).starts_with(open_.back())) return false;
  at_ += 2 + open_.back().size();
  skip_spaces();
  if (*at_ != '>') return false;
  ++at_;
  open_.pop_back();
  add(Token::Kind::End, {}, from, lines);
  return true;
}

bool PlainScanner::take_text() {
  const char* from = at_;
  while (true) {
    at_ = after_all(InText, at_);
    if (*at_ == '<') break;
    if (*at_ == '\n') {
      ++lines_;
      ++at_;
    } else if (*at_ == '\r' && at_[1] == '\n') {
      add_text(from);
      from = ++at_;
    } else if (*at_ == '&') {
      add_text(from);
      const std::size_t decoded_from = decoded_.size();
      from = at_;
      if (!take_reference()) return false;
      add(Token::Kind::Text, decoded_.view().substr(decoded_from), from, lines_);
      from = at_;
    } else if (*at_ == ']' && !rest().starts_with("]]>")) {
      ++at_;
    } else if (!take_wide_character()) {
      return false;
    }
  }
  add_text(from);
  return true;
}

bool PlainScanner::take_cdata() {
  constexpr std::string_view opening = "<![CDATA[";
  constexpr std::string_view closing = "]]>";
  if (!rest().starts_with(opening)) return false;
  at_ += opening.size();
  const char* from = at_;
  while (true) {
    at_ = after_all(InText, at_);
    if (at_ == end_) return false;
    if (rest().starts_with(closing)) break;
    if (*at_ == '\r' && at_[1] == '\n') {
      add_text(from);
      from = ++at_;
    } else if (*at_ == '\n' || *at_ == '<' || *at_ == '&' || *at_ == ']') {
      if (*at_ == '\n') ++lines_;
      ++at_;
    } else if (!take_wide_character()) {
      return false;
    }
  }
  add_text(from);
  at_ += closing.size();
  return true;
}

bool PlainScanner::take_wide_character() {
  const char* end = at_;
  while (static_cast<unsigned char>(*end) >= 0x80) ++end;
  const std::string_view wide(at_, end);
  if (!is_utf8_ || wide.empty() || utf8_prefix(wide) != wide.size()) return false;
  if (wide.find("\uFFFE") != std::string_view::npos || wide.find("\uFFFF") != std::string_view::npos)
    return false;
  at_ = end;
  return true;
}

/// Adds its character to `decoded_`.
bool PlainScanner::take_reference() {
  constexpr std::size_t longest = std::string_view("&#x0010FFFF;").size();
  const std::size_t end = rest().substr(0, longest).find(';');
  const std::uint32_t code =
      end == std::string_view::npos ? 0 : referenced_character(rest().substr(1, end - 1));
  if (code == 0) return false;
  append_character(decoded_, code);
  at_ += end + 1;
  return true;
}

}  // namespace weir::xml
