// The one exception type of the SDK and the host, and what helps to word it.
#pragma once

#include <weir/abi/base.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <weir/detail/linkage.hpp>

namespace weir {

enum class Fault : std::uint8_t {
  Mistake,  // The job is wrong.
  Failure,  // The data or the world is.
  Bug,      // The code is.
  BadRow,   // One row is. Thrown from a function that handles one row, it sets that row aside.
  Outage,   // A failure that may pass by itself, as when a server restarts.
};

/// What went wrong and where. Start with mistake(), failure() or bad_row(), and add what is known:
///
///     throw bad_row(quote(text) + " is not a postcode").in_column("zip").with_hint("trim it first");
struct Error : std::exception {
  Error(Fault fault_, std::string message_) : fault(fault_), message(std::move(message_)) {}

  Error&& with_hint(std::string_view text) && { return set(hint, text); }
  Error&& in_option(std::string_view name) && { return set(option, name); }
  Error&& in_column(std::string_view name) && { return set(column, name); }
  Error&& in_file(std::string_view path, std::uint64_t at_line = 0) && {
    line = at_line;
    return set(file, path);
  }

  const char* what() const noexcept override { return message.c_str(); }

  Fault fault;
  std::string message;
  std::string hint;
  std::string option;
  std::string file;
  std::uint64_t line = 0;
  std::string column;

 private:
  WEIR_APART Error&& set(std::string& member, std::string_view text) {
    member = text;
    return std::move(*this);
  }
};

WEIR_APART Error mistake(std::string message) { return {Fault::Mistake, std::move(message)}; }
WEIR_APART Error failure(std::string message) { return {Fault::Failure, std::move(message)}; }
inline Error outage(std::string message) { return {Fault::Outage, std::move(message)}; }
WEIR_APART Error bug(std::string message) { return {Fault::Bug, std::move(message)}; }
WEIR_APART Error bad_row(std::string message) { return {Fault::BadRow, std::move(message)}; }

/// Thrown by whatever emits or waits once no more is wanted. Let it pass: it is how a generator ends.
struct Stopped {
  weir_status status;
};

/// The length of the longest prefix of `text` that is UTF-8.
inline std::size_t utf8_prefix(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  std::size_t at = 0;
  while (at < text.size()) {
    const unsigned lead = byte(at);
    if (lead < 0x80) {
      ++at;
      continue;
    }
    std::size_t length = 2;
    if (lead >= 0xE0) length = lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || length > text.size() - at) break;
    // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
    const unsigned second = byte(at + 1);
    const bool is_overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
    const bool is_no_character = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
    bool whole = !is_overlong && !is_no_character;
    for (std::size_t i = 1; i < length; ++i) whole = whole && (byte(at + i) & 0xC0U) == 0x80;
    if (!whole) break;
    at += length;
  }
  return at;
}

/// `text` in double quotes for a message: cut short if long, with control characters and stray bytes escaped.
WEIR_APART std::string quote(std::string_view text, std::size_t longest = 100) {
  std::string out = "\"";
  std::size_t at = 0;
  for (std::size_t valid = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (at >= longest && (at >= valid || (byte & 0xC0U) != 0x80)) break;
    if (at >= valid) valid = at + utf8_prefix(text.substr(at, longest + 4));
    if (const std::size_t named = std::string_view("\n\r\t").find(text[at]);
        named != std::string_view::npos) {
      out += {'\\', "nrt"[named]};
    } else if (byte < 0x20 || byte == 0x7F || at >= valid) {
      constexpr std::string_view hex = "0123456789ABCDEF";
      out += {'\\', 'x', hex[byte >> 4U], hex[byte & 15U]};
    } else {
      out += text[at];
    }
  }
  return out + (at < text.size() ? "\"..." : "\"");
}

inline char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

inline bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return ascii_lower(x) == ascii_lower(y); });
}

/// Insertions, deletions, changes and swaps of neighbours, ignoring case.
WEIR_APART std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> now(b.size() + 1);
  const auto same = [&](std::size_t i, std::size_t j) { return ascii_lower(a[i]) == ascii_lower(b[j]); };
  for (std::size_t j = 0; j <= b.size(); ++j) now[j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(now);
    now[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      now[j] = std::min({old[j] + 1, now[j - 1] + 1, old[j - 1] + (same(i - 1, j - 1) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i - 1, j - 2) && same(i - 2, j - 1))
        now[j] = std::min(now[j], older[j - 2] + 1);
    }
  }
  return now[b.size()];
}

/// The one of `known` of which an unknown `name` is clearly a misspelling, if there is one.
WEIR_APART std::optional<std::string> likely_meant(std::string_view name,
                                                   const std::vector<std::string>& known) {
  constexpr std::size_t compared = 64;
  name = name.substr(0, compared);
  std::optional<std::string> nearest;
  std::size_t least = 2 + name.size() / 4;
  for (const auto& word : known) {
    const std::string_view start = std::string_view(word).substr(0, compared);
    const std::size_t distance = edit_distance(name, start);
    // Two short words are always few edits apart, as "name" and "date" are.
    const std::size_t longer = std::max(name.size(), start.size());
    const bool shares_most = 2 * distance < longer || (distance == 1 && longer == 2);
    if (distance >= least || !shares_most) continue;
    least = distance;
    nearest = word;
  }
  return nearest;
}

/// A hint for an unknown `name`: the one of `known` that is clearly meant, or else a list of them.
WEIR_APART std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  if (known.empty()) return "there are none";
  if (const auto meant = likely_meant(name, known)) return "did you mean " + quote(*meant) + "?";
  if (known.size() == 1) return "there is only " + quote(known.front());
  const auto holds_name = [&](const std::string& word) { return word.find(name) != std::string::npos; };
  const auto holder = std::find_if(known.begin(), known.end(), holds_name);
  const bool is_part = name.size() > 2 && holder != known.end();
  std::string hint = is_part ? "the nearest is " + quote(*holder) + ", of " : "there are ";
  constexpr std::size_t listed = 24;
  for (std::size_t i = 0; i < std::min(known.size(), listed); ++i) hint += (i ? ", " : "") + quote(known[i]);
  return known.size() > listed ? hint + " and " + std::to_string(known.size() - listed) + " more" : hint;
}

}  // namespace weir
