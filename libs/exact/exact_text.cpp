#include "exact/exact_text.hpp"

#include <algorithm>

#include "exact/nanoseconds.hpp"

namespace weir {
namespace {

/// The names that the sources give, up to any bracket.
constexpr auto native_meanings = std::to_array<std::pair<std::string_view, Meaning>>({
    {"numeric", Meaning::Number},
    {"timestamp", Meaning::Moment},
    {"timestamptz", Meaning::Moment},
    {"time", Meaning::TimeOfDay},
    {"duration", Meaning::Duration},
    {"interval", Meaning::Duration},
    {"money", Meaning::Number},
    {"oid", Meaning::Number},
    {"date", Meaning::Moment},
    {"timestamp without time zone", Meaning::Moment},
    {"timestamp with time zone", Meaning::Moment},
    {"time without time zone", Meaning::TimeOfDay},
    {"time with time zone", Meaning::TimeOfDay},
});

Meaning meaning_of_name(std::string_view name) {
  const bool is_array = name.ends_with("[]");
  if (is_array) return Meaning::Plain;
  const auto bracket = std::find_if(name.begin(), name.end(), [](char c) { return c == '(' || c == '['; });
  const std::string_view bare(name.begin(), bracket);
  for (const auto& [known, meaning] : native_meanings) {
    if (known == bare) return meaning;
  }
  return Meaning::Plain;
}

void append_sized(Buffer& key, std::string_view text) {
  key.push(static_cast<std::uint32_t>(text.size()));
  key.append(text);
}

}  // namespace

Meaning meaning_of(const Type& type) {
  switch (type.kind()) {
    case Kind::Int:
    case Kind::Float:
    case Kind::Decimal:
      return Meaning::Number;
    case Kind::Date:
    case Kind::Timestamp:
    case Kind::TimestampTz:
      return Meaning::Moment;
    default:
      return meaning_of_name(type.native_name());
  }
}

bool is_zoned(const Type& type) {
  const std::string_view name = type.native_name();
  return type.kind() == Kind::TimestampTz || name.starts_with("timestamptz") ||
         name.ends_with("with time zone");
}

std::string_view name_of(Meaning meaning) {
  constexpr std::array<std::string_view, 5> names = {"text", "a number", "a date or a time", "a time of day",
                                                     "a length of time"};
  return names[static_cast<std::size_t>(meaning)];
}

Type long_number_type() { return Type::native("numeric"); }

Type fine_moment_type(bool zoned) { return Type::native(zoned ? "timestamptz[ns]" : "timestamp[ns]"); }

std::optional<LongNumber> read_number(std::string_view text) {
  const bool has_dollar = text.starts_with('$') || text.starts_with("-$");
  if (!has_dollar) return LongNumber::parse(text);
  // In some locales that use the sign, a point groups thousands.
  const bool has_cents = text.size() > 3 && text[text.size() - 3] == '.';
  if (!has_cents) return std::nullopt;
  std::string plain(text);
  std::erase_if(plain, [](char c) { return c == '$' || c == ','; });
  return LongNumber::parse(plain);
}

std::optional<Int128> read_nanos(Meaning meaning, std::string_view text) {
  if (meaning == Meaning::Moment) return read_moment(text);
  return meaning == Meaning::TimeOfDay ? read_time_of_day(text) : read_duration(text);
}

std::optional<int> order_by_value(Meaning meaning, std::string_view a, std::string_view b) {
  if (meaning == Meaning::Plain) return std::clamp(a.compare(b), -1, 1);
  if (meaning == Meaning::Number) {
    const auto x = read_number(a);
    const auto y = read_number(b);
    return x && y ? std::optional(x->order(*y)) : std::nullopt;
  }
  const auto x = read_nanos(meaning, a);
  const auto y = read_nanos(meaning, b);
  if (!x || !y) return std::nullopt;
  return static_cast<int>(*x > *y) - static_cast<int>(*x < *y);
}

int order_exact_texts(Meaning meaning, std::string_view a, std::string_view b) {
  if (const auto order = order_by_value(meaning, a, b)) return *order;
  if (spells(meaning, a)) return -1;
  if (spells(meaning, b)) return 1;
  return std::clamp(a.compare(b), -1, 1);
}

void append_exact_key(Buffer& key, Meaning meaning, std::string_view text) {
  if (meaning == Meaning::Number) {
    const auto number = read_number(text);
    append_sized(key, number ? number->shortest().to_string() : std::string(text));
    return;
  }
  const auto nanos = meaning == Meaning::Plain ? std::nullopt : read_nanos(meaning, text);
  key.push(nanos.has_value());
  if (nanos) {
    key.push(*nanos);
  } else {
    append_sized(key, text);
  }
}

}  // namespace weir
