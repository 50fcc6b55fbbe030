// simdjson's On Demand parser, used so that no value changes.
//
// simdjson finds the tokens, checks the UTF-8 and the punctuation, and undoes escapes. Numbers are taken as
// raw tokens, since it would round them. It checks no value that is left unread, so whoever needs a record to
// be well formed reads every value, or passes it to check().
#pragma once

#include <simdjson.h>

#include <span>
#include <weir/buffer.hpp>

#include "values/json_number.hpp"
#include "values/json_scanner.hpp"

namespace weir {

/// Thrown where the text is not JSON. JsonParser::explain() says why.
struct MalformedJson {};

/// The buffer's text, made fit to be parsed.
inline std::string_view zero_padded(Buffer& buffer) {
  std::memset(buffer.room(0), 0, Buffer::padding);
  return buffer.view();
}

/// The value that a JsonParser has just come to. It can be read once, and only until the parser moves on.
///
/// It fits two registers. With simdjson's own handle in it, it would be put together in memory for every
/// value, which takes longer than all the rest of the parsing.
struct JsonValue {
  const char* start;
  std::uint32_t room;   // The bytes up to the next token.
  std::uint32_t depth;  // The count of arrays and objects around it.

  /// Tells its kind: a bracket, a quote, the first letter of true, false or null, or else a number.
  char first() const { return *start; }

  /// A scalar's text.
  [[gnu::always_inline]] std::string_view token() const {
    std::string_view text(start, room);
    while (!text.empty() && text.back() <= ' ' && is_json_space(text.back())) text.remove_suffix(1);
    return text;
  }

  [[gnu::always_inline]] Numeral number() const {
    Numeral numeral;
    if (!parse_json_number(token(), numeral)) throw MalformedJson();
    return numeral;
  }

  /// Checks a value that starts as true, false or null does.
  [[gnu::always_inline]] void check_word() const {
    if (const auto word = token(); word != "null" && word != "true" && word != "false") throw MalformedJson();
  }
};

/// One thread at a time may use it. The views that it gives last until the next parse().
class JsonParser {
 public:
  /// Calls `read(value)` with the one value in `text`, after which Buffer::padding bytes must be readable.
  /// Unless its brackets are known to balance, the first of those must be a line end or a zero.
  template <class Read>
  void parse(std::string_view text, Read read) {
    if (start(text)) {
      read(come_to(checked(document_.get_value()), 0));
    } else {
      read_wrapped(read);
    }
    if (document_.current_location().error() != simdjson::OUT_OF_BOUNDS) throw MalformedJson();
  }

  /// Calls `read(element)` for each element of an array.
  template <class Read>
  [[gnu::always_inline]] void each_element(JsonValue array, Read read) {
    if (array.depth >= max_json_depth) throw MalformedJson();
    for (auto element : checked(container_.get_array())) {
      read(come_to(checked(element), array.depth + 1));
    }
  }

  /// Calls `read(key, value)` for each member of an object.
  template <class Read>
  [[gnu::always_inline]] void each_member(JsonValue object, Read read) {
    if (object.depth >= max_json_depth) throw MalformedJson();
    for (auto member : checked(container_.get_object())) {
      simdjson::ondemand::field field = checked(member);
      const JsonValue value = come_to(field.value(), object.depth + 1);
      // Only a colon and spaces lie between the key's closing quote and the value.
      const char* end = value.start - 2;
      while (*end != '"') --end;
      read(unescaped(field.key().raw(), end), value);
    }
  }

  /// A string's text.
  [[gnu::always_inline]] std::string_view string(JsonValue value) {
    const std::string_view token = value.token();
    if (token.size() < 2) throw MalformedJson();
    return unescaped(&token[1], &token.back());
  }

  /// Reads a value only to see that it is well formed.
  void check(JsonValue value);

  /// Appends a value's text without the spaces between its tokens. A repeated key keeps its first place and
  /// takes its last value.
  void copy(JsonValue value, Buffer& out);

  /// What copy() makes of the whole of `text`, fit to be parsed. It lasts until the next call.
  std::string_view tidy(std::string_view text);

  /// The first key that copy() has found repeated since this was last reset.
  std::optional<std::string> repeated_key;

  /// The bad row for text that was found malformed. Its line counts from `line`.
  static Error explain(std::string_view text, std::uint64_t line);

 private:
  /// A member of an object that is being copied, and its place in the copy.
  struct Member {
    std::string_view name;
    std::size_t begin;
    std::size_t end;
  };

  template <class T>
  [[gnu::always_inline]] static T checked(simdjson::simdjson_result<T> result) {
    if (result.error() != simdjson::SUCCESS) throw MalformedJson();
    return std::move(result).value_unsafe();
  }

  [[gnu::always_inline]] JsonValue come_to(simdjson::ondemand::value handle, std::uint32_t depth) {
    const std::string_view token = handle.raw_json_token();
    const JsonValue value{token.data(), static_cast<std::uint32_t>(token.size()), depth};
    if (value.first() == '"') {
      checked(handle.get_raw_json_string());  // Left unread, it would pass for a key if a colon followed.
    } else if (value.first() == '{' || value.first() == '[') {
      container_ = handle;
    }
    return value;
  }

  [[gnu::always_inline]] std::string_view unescaped(const char* begin, const char* end) {
    const std::string_view raw(begin, end);
    return may_escape_ ? unescape(raw) : raw;
  }

  /// On Demand has no values for a document that is a scalar, so start() puts one in an array.
  template <class Read>
  [[gnu::noinline]] void read_wrapped(Read& read) {
    JsonValue wrapper = come_to(checked(document_.get_value()), 0);
    std::size_t count = 0;
    each_element(wrapper, [&](JsonValue value) {
      if (++count > 1) throw MalformedJson();
      read(value);
    });
    if (count == 0) throw MalformedJson();
  }

  /// Gives false where it wrapped the text.
  bool start(std::string_view text);
  std::string_view unescape(std::string_view raw);
  void copy_object(JsonValue object, Buffer& out);
  void drop_repeats(std::span<Member> members, Buffer& out);

  simdjson::ondemand::parser parser_;
  simdjson::ondemand::document document_;
  simdjson::ondemand::value container_;  // The array or object last come to.
  bool may_escape_ = false;
  Buffer unescaped_;
  Buffer wrapped_;
  Buffer tidied_;
  std::vector<Member> members_;
};

}  // namespace weir
