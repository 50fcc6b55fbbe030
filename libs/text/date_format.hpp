// Dates and times spelt by a pattern such as strptime takes, with English names and no regard to locale.
#pragma once

#include <weir/type.hpp>

namespace weir {

struct Moment {
  Kind kind;            // Date, Timestamp or TimestampTz, by what the text held.
  std::int64_t micros;  // Since 1970.
};

class DateFormat {
 public:
  /// Throws a mistake for an unknown directive, or a pattern that doesn't fix a day.
  explicit DateFormat(std::string pattern);

  const std::string& pattern() const { return pattern_; }

  /// The characters that stand between its fields.
  const std::string& separators() const { return separators_; }

  /// A pattern without a time also reads its date followed by one, as in 14.03.2025 9:30.
  std::optional<Moment> parse(std::string_view text) const;

 private:
  std::string pattern_;
  std::string steps_;  // The pattern, with shorthands such as %F spelt out.
  std::string separators_;
  bool has_time_ = false;
};

}  // namespace weir
