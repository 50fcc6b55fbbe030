#include "records/record_finder.hpp"

#include <fmt/core.h>

#include "json/json_value.hpp"
#include "records/structure.hpp"

namespace weir::json {
namespace {

/// How many keys are kept to suggest from.
constexpr std::size_t most_other_keys = 100;

// A context has a bit for each open bracket, set for an object, and a set bit above those.
std::string brackets_of(std::uint64_t context) {
  std::string open;
  for (; context > 1; context >>= 1U) open += (context & 1U) != 0 ? '{' : '[';
  return open;
}

std::string name_of_key(std::string_view token) {
  if (token.find('\\') != std::string_view::npos) {
    Builder name(Kind::Text);
    if (!append_json(name, token)) return std::string(name.bytes().view());
  }
  return std::string(token.substr(1, token.size() - 2));
}

}  // namespace

RecordFinder::RecordFinder(const Pointer& pointer, std::uint64_t context)
    : pointer_(&pointer),
      scanner_(NonFinite::Taken, brackets_of(context)),
      path_depth_(depth()),
      found_(true),
      at_record_(true) {}

std::uint64_t RecordFinder::context() const {
  std::uint64_t context = 1;
  for (std::size_t level = depth(); level > 0; --level) {
    const bool is_object = scanner_.open()[level - 1] == '{';
    context = context << 1U | (is_object ? 1U : 0U);
  }
  return context;
}

std::optional<Record> RecordFinder::next(JsonCursor& cursor) {
  while (!at_record_) {
    switch (scanner_.peek(cursor)) {
      case JsonScanner::Next::Nothing:
        return std::nullopt;
      case JsonScanner::Next::Key:
        if (!pass_key(cursor)) return std::nullopt;
        break;
      case JsonScanner::Next::Close:
        pass_close(cursor);
        break;
      case JsonScanner::Next::Value:
        if (!pass_value(cursor)) return std::nullopt;
        break;
    }
  }
  return take_record(cursor);
}

void RecordFinder::finish(std::uint64_t line) const {
  if (depth() == 0) return;
  throw bad_row(fmt::format("not valid JSON: it is cut off, with a {} left open", scanner_.open().back()))
      .in_file("", line);
}

bool RecordFinder::pass_key(JsonCursor& cursor) {
  const auto token = scanner_.take(cursor);
  if (!token || !is_on_path()) return token.has_value();
  std::string name = name_of_key(*token);
  key_matches_ = name == pointer_->steps[depth() - 1].key;
  if (key_matches_ && found_) {
    throw bad_row(
        fmt::format("the key {} is repeated, so {} leads to two places", quote(name), quote(pointer_->text)))
        .with_hint("without \"at\", the document is one record and the last of the two wins")
        .in_file("", cursor.line);
  }
  if (!key_matches_ && !found_ && other_keys_.size() < most_other_keys)
    other_keys_.push_back(std::move(name));
  return true;
}

void RecordFinder::pass_close(JsonCursor& cursor) {
  if (is_on_path()) {
    if (!found_) {
      const std::string& key = pointer_->steps[depth() - 1].key;
      if (scanner_.open().back() == '{') {
        throw no_match(cursor, "there is no key " + quote(key)).with_hint(suggest(key, other_keys_));
      }
      throw no_match(cursor, fmt::format("an array of {} has no element {}", index_, quote(key)))
          .with_hint(
              "a step into an array is a position, from 0; a top-level array of records needs no \"at\"");
    }
    --path_depth_;
  }
  scanner_.take(cursor);
}

/// Whether the pointer leads to, or through, the value that comes next in the innermost bracket on its path.
bool RecordFinder::is_chosen() const {
  if (depth() == 0) return true;
  if (found_) return false;
  return scanner_.open().back() == '{' ? key_matches_ : pointer_->steps[depth() - 1].index == index_;
}

/// Passes a value's first token, or stops at a record.
bool RecordFinder::pass_value(JsonCursor& cursor) {
  const std::size_t steps = pointer_->steps.size();
  const std::size_t level = depth();
  if (!is_on_path()) return scanner_.take(cursor).has_value();
  const char first = cursor.rest().front();
  const bool is_element = level > steps;  // Of the array that the pointer leads to.
  const bool chosen = is_element || is_chosen();
  // Where it leads to no array, an object is the one record; and without a pointer, so is any other value.
  const bool is_lone_record = chosen && level == steps && (first == '{' || (steps == 0 && first != '['));
  if (is_element || is_lone_record) {
    found_ = true;
    at_record_ = true;
    return true;
  }

  const auto token = scanner_.take(cursor);
  if (!token) return false;
  ++index_;
  if (!chosen) return true;
  found_ = level == steps;
  if (depth() > level) {
    ++path_depth_;
    index_ = 0;
    other_keys_.clear();
  } else if (!found_ || *token != "null") {
    throw no_match(cursor, fmt::format("it meets {} where it needs {}", quote(*token, 40),
                                       found_ ? "an array of records" : "an object or an array"));
  }
  return true;
}

std::optional<Record> RecordFinder::take_record(JsonCursor& cursor) {
  const std::string_view rest = cursor.rest();
  std::optional<Extent> extent;
  if (rest.front() == '{' || rest.front() == '[') {
    extent = measure_container(rest);
  } else if (const auto size = JsonScanner::scalar_size(rest, cursor.ended)) {
    extent = {*size, count_line_ends(rest.substr(0, *size))};
  }
  if (!extent && !cursor.ended) return std::nullopt;
  if (!extent)
    throw find_json_mistake(rest, cursor.line, NonFinite::Taken)
        .value_or(bug("a whole record was taken for a part"));

  Record record{rest.substr(0, extent->size), cursor.line};
  cursor.at += extent->size;
  cursor.line += extent->lines;
  scanner_.passed_value();
  at_record_ = false;
  return record;
}

Error RecordFinder::no_match(const JsonCursor& cursor, const std::string& why) const {
  return bad_row(fmt::format("\"at\" is {}, which matches nothing: {}", quote(pointer_->text), why))
      .in_file("", cursor.line);
}

}  // namespace weir::json
