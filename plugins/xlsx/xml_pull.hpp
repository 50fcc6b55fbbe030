// The XML of a workbook's parts, a token at a time.
//
// A sheet is millions of tiny tags, on which expat takes longer than all the rest of a job. This knows only
// as much XML as a workbook may use: UTF-8, no DTD, and names that mean the same under any prefix.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include <weir/error.hpp>

namespace weir::xlsx {

inline Error damaged_workbook(const std::string& why) {
  return failure("the workbook is damaged: " + why)
      .with_hint("open it in a spreadsheet program, and save it again");
}

/// What it gives lasts until it moves on.
class XmlPull {
 public:
  static constexpr std::size_t max_token_bytes = std::size_t{64} << 20;

  /// Fills some of a span, and gives the count: 0 at the end.
  using Read = std::function<std::size_t(std::span<char>)>;
  explicit XmlPull(Read read) : read_(std::move(read)) {}

  /// How many elements are open.
  std::size_t depth() const { return depth_; }
  /// Moves to the start of the next child of the element that was opened at `depth`, past whatever is left of
  /// the last. Gives false at that element's end. The root is the child of depth 0.
  bool next_child(std::size_t depth);

  // Of the element that has just started.
  std::string_view name() const { return name_; }
  /// As it is written, so only for a value that can hold no entity.
  std::string_view raw_attribute(std::string_view name) const;
  std::string attribute(std::string_view name) const;
  /// Appends its text, and moves to its end.
  void read_text(std::string& out);

 private:
  enum class Token : std::uint8_t { Start, End, Text, Verbatim, Ignored, Last };
  struct Attribute {
    std::string_view name;
    std::string_view value;
  };

  Token next();
  // These give nothing where the token has not all arrived.
  std::optional<Token> scan();
  std::optional<Token> scan_start_tag(std::string_view rest);
  std::optional<Token> scan_between(std::string_view rest, std::string_view open, std::string_view close,
                                    Token token);
  bool refill();

  Read read_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;

  std::size_t depth_ = 0;
  bool is_self_closing_ = false;
  std::string_view name_;
  std::string_view text_;
  std::vector<Attribute> attributes_;
};

/// Appends a character in UTF-8.
void append_code_point(std::string& out, std::uint32_t code);

}  // namespace weir::xlsx
