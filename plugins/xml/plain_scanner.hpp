// The plain XML that data mostly is, read several times as fast as expat reads it.
//
// Plain are elements and attributes with ASCII names, text, CDATA, and the references that need no DTD. The
// scanner takes only whole elements, and stops before any with something else in it, well formed or not. So
// it never has to judge or word an error, and expat, which gets the rest, sees a balanced document.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>
#include <weir/buffer.hpp>

namespace weir::xml {

struct Attribute {
  std::string_view name;
  std::string_view value;
};
using Attributes = std::span<const Attribute>;

struct Token {
  enum class Kind : std::uint8_t { Start, End, Text };

  std::string_view text;  // Or the name of an element that starts.
  // In the bytes that were scanned.
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t lines;  // The line ends before it.
  std::uint16_t attribute_count;
  Kind kind;
};

/// It keeps its memory from one scan to the next.
class PlainScanner {
 public:
  /// No more bytes than this are looked at in one scan, so that its tokens stay in the cache.
  static constexpr std::size_t most_bytes = std::size_t{32} << 10;

  struct Run {
    std::size_t size;     // Of the whole elements, with the text between them.
    std::size_t lines;    // The line ends in those.
    std::size_t stop_at;  // The first byte that is not plain, or that was not looked at.
    bool is_cut_short;    // By most_bytes.
  };

  /// `bytes` start between two tokens, within an element. Unless they are UTF-8, only ASCII is plain.
  Run scan(std::string_view bytes, bool is_utf8);

  // Those of the last run, which last until the next scan.
  std::span<const Token> tokens() const { return tokens_; }
  Attributes attributes() const { return attributes_; }

 private:
  // Each of these moves past what it names, or gives false.
  bool take_markup();
  bool take_start_tag();
  bool take_end_tag();
  bool take_attribute(std::size_t first);
  bool take_text();
  bool take_cdata();
  bool take_wide_character();
  bool take_reference();

  bool skip_spaces();
  std::string_view take_name();
  void add_text(const char* from);
  void add(Token::Kind kind, std::string_view text, const char* from, std::uint32_t lines);
  std::string_view rest() const { return {at_, end_}; }

  const char* start_ = nullptr;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  bool is_utf8_ = true;
  std::uint32_t lines_ = 0;
  std::vector<Token> tokens_;
  std::vector<Attribute> attributes_;
  std::vector<std::string_view> open_;
  Buffer decoded_;  // What references stand for. It never moves during a scan.
};

}  // namespace weir::xml
