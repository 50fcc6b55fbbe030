#include "http/cursor.hpp"

#include <fmt/core.h>

#include "exact/long_number.hpp"
#include "hashing/hasher.hpp"
#include "text/time_text.hpp"
#include "text/value_text.hpp"

namespace weir::http {
namespace {

constexpr std::string_view state_version = "1";

/// Microseconds, and then the finer digits.
std::optional<std::pair<std::int64_t, std::string>> instant_of(std::string text) {
  constexpr std::size_t kept_digits = 6;
  std::string finer;
  if (const std::size_t point = text.find('.'); point != std::string::npos) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", point + 1), text.size());
    const std::size_t cut = std::min(point + 1 + kept_digits, end);
    finer = text.substr(cut, end - cut);
    finer.erase(finer.find_last_not_of('0') + 1);
    text.erase(cut, end - cut);
  }
  auto micros = parse_timestamptz(text);
  if (!micros) micros = parse_timestamp(text);
  if (const auto day = parse_date(text)) micros = *day * micros_per_day;
  return micros ? std::optional(std::pair(*micros, finer)) : std::nullopt;
}

}  // namespace

Cursor::Cursor(std::string key, std::string_view state)
    : key_{{std::move(key), std::nullopt}}, is_first_run_(state.empty()) {
  if (!is_first_run_) load(state);
  greatest_ = start_;
}

void Cursor::load(std::string_view state) {
  Buffer text;
  text.append(state);
  const auto scalar_at = [&](const char* key) {
    const std::vector<json::Pointer::Step> steps{{key, std::nullopt}};
    return look_up(parser_, text.view(), steps).scalar;
  };
  const auto load_seen = [&](JsonValue hex) {
    const auto digest = hex.first() == '"' ? parse_digest(parser_.string(hex)) : std::nullopt;
    if (!digest) throw MalformedJson();
    start_.seen.insert(*digest);
  };
  constexpr std::string_view remedy = "to forget the state and read everything again, add --from-start";
  try {
    if (scalar_at("version").value_or(JsonScalar()).text != state_version)
      throw failure("the state is of a newer weir").with_hint(remedy);
    const std::string old_key = scalar_at("cursor").value_or(JsonScalar()).text;
    if (old_key != key_.front().key)
      throw failure("the state is for the cursor " + quote(old_key)).with_hint(remedy);
    start_.value = scalar_at("greatest");
    parser_.parse(text.view(), [&](JsonValue top) {
      parser_.each_member(top, [&](std::string_view key, JsonValue value) {
        if (key == "seen" && value.first() == '[') parser_.each_element(value, load_seen);
      });
    });
  } catch (const MalformedJson&) {
    throw failure("the state is damaged").with_hint(remedy);
  }
}

/// Numbers and times go by their values, even as strings, and other text by its bytes.
std::strong_ordering Cursor::order(const JsonScalar& a, const JsonScalar& b) const {
  const auto first_number = LongNumber::parse(a.text);
  const auto second_number = LongNumber::parse(b.text);
  if (first_number && second_number) return first_number->order(*second_number) <=> 0;
  const auto first = instant_of(a.text);
  const auto second = instant_of(b.text);
  if (first && second) return *first <=> *second;
  if (a.is_number || b.is_number || first || second) {
    throw failure(
        fmt::format("the cursor has both {} and {}, which have no order", quote(a.text), quote(b.text)))
        .in_column(key_.front().key);
  }
  return a.text <=> b.text;
}

bool Cursor::admits(std::string_view record) {
  std::optional<JsonScalar> value;
  Digest digest;
  try {
    value = look_up(parser_, record, key_).scalar;
    digest = digest_of(parser_.tidy(record));
  } catch (const MalformedJson&) {
    return true;  // As a bad row.
  }
  if (!value) {
    if (!is_first_run_) ++nulls_left_out_;
    return is_first_run_;
  }
  const auto since_start = start_.value ? order(*value, *start_.value) : std::strong_ordering::greater;
  if (since_start < 0) return false;
  if (const auto seen = start_.seen.find(digest); since_start == 0 && seen != start_.seen.end()) {
    start_.seen.erase(seen);
    return false;
  }
  const auto beyond = greatest_.value ? order(*value, *greatest_.value) : std::strong_ordering::greater;
  if (beyond > 0) greatest_ = {value, {}};
  if (beyond >= 0) greatest_.seen.insert(digest);
  return true;
}

std::string Cursor::state() const {
  std::string greatest = "null";
  if (const auto& value = greatest_.value)
    greatest = value->is_number ? value->text : json_string(value->text);
  std::string seen;
  for (const Digest& digest : greatest_.seen) seen += (seen.empty() ? "\"" : ",\"") + digest.hex() + '"';
  return fmt::format(R"({{"version":{},"cursor":{},"greatest":{},"seen":[{}]}})", state_version,
                     json_string(key_.front().key), greatest, seen);
}

}  // namespace weir::http
