#include "text/date_format.hpp"

#include "text/digits.hpp"
#include "text/time_text.hpp"

namespace weir {
namespace {

constexpr std::string_view numeric_directives = "YymdjHIMSf";
constexpr std::string_view other_directives = "bapz%";

constexpr std::array<std::string_view, 12> months = {"january",   "february", "march",    "april",
                                                     "may",       "june",     "july",     "august",
                                                     "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> weekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                      "friday", "saturday", "sunday"};
constexpr std::array<std::string_view, 2> day_halves = {"am", "pm"};
constexpr std::array<std::string_view, 5> trailing_times = {" %H:%M:%S", " %H:%M", " %H:%M:%S.%f",
                                                            " %I:%M:%S %p", " %I:%M %p"};

std::string spell_out(char directive) {
  constexpr std::array<std::pair<char, std::string_view>, 13> shorthands = {{{'F', "%Y-%m-%d"},
                                                                             {'D', "%m/%d/%y"},
                                                                             {'T', "%H:%M:%S"},
                                                                             {'R', "%H:%M"},
                                                                             {'r', "%I:%M:%S %p"},
                                                                             {'e', "%d"},
                                                                             {'k', "%H"},
                                                                             {'l', "%I"},
                                                                             {'B', "%b"},
                                                                             {'h', "%b"},
                                                                             {'A', "%a"},
                                                                             {'Z', "%z"},
                                                                             {'t', " "}}};
  for (const auto& [letter, steps] : shorthands) {
    if (letter == directive) return std::string(steps);
  }
  std::string step = {'%', directive};
  if (numeric_directives.find(directive) != std::string::npos) return step;
  if (other_directives.find(directive) != std::string::npos) return step;
  throw mistake(quote(step) + " is not a directive of a date format")
      .with_hint("the usual ones are %Y %y %m %b %d %j %a %H %I %p %M %S %f and %z");
}

/// Reads fields from the front of some text.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  bool follow(std::string_view steps) {
    bool after_number = false;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (steps[i] != '%') {
        after_number = false;
        if (!literal(steps[i])) return false;
        continue;
      }
      ++i;
      const char directive = steps[i];
      const bool before_number = i + 2 < steps.size() && steps[i + 1] == '%' && is_numeric(steps[i + 2]);
      if (!field(directive, after_number || before_number)) return false;
      after_number = is_numeric(directive);
    }
    return true;
  }

  bool at_end() const { return text_.empty(); }

  std::optional<Moment> moment() const {
    auto days = days_of(date_);
    if (!days) return std::nullopt;
    *days += day_of_year_ - 1;
    if (day_of_year_ > 365 && civil_date(*days).year != date_.year) return std::nullopt;
    constexpr int thursday = 3;  // The first day of 1970.
    if (weekday_ && (*days + thursday - *weekday_) % 7 != 0) return std::nullopt;
    const int hour = half_ ? hour_ % 12 + 12 * *half_ : hour_;
    const std::int64_t seconds = (hour * 60 + minute_ - offset_.value_or(0)) * 60 + second_;
    return Moment{kind(), *days * micros_per_day + seconds * micros_per_second + micros_};
  }

 private:
  static bool is_numeric(char directive) { return numeric_directives.find(directive) != std::string::npos; }

  Kind kind() const {
    if (offset_) return Kind::TimestampTz;
    return timed_ ? Kind::Timestamp : Kind::Date;
  }

  bool literal(char c) {
    if (c == ' ') {
      text_.remove_prefix(std::min(text_.find_first_not_of(' '), text_.size()));
      return true;
    }
    if (!text_.starts_with(c)) return false;
    text_.remove_prefix(1);
    return true;
  }

  /// `packed` says that a number touches another, so that it needs all its digits.
  bool field(char directive, bool packed) {
    const std::size_t least = packed ? 2 : 1;
    switch (directive) {
      case 'Y':
        return number(date_.year, 4, 4, 0, 9999);
      case 'y':
        if (!number(date_.year, 2, 2, 0, 99)) return false;
        date_.year += date_.year < 69 ? 2000 : 1900;
        return true;
      case 'm':
        return number(date_.month, least, 2, 1, 12);
      case 'b':
        if (!name(months, date_.month)) return false;
        ++date_.month;
        return true;
      case 'd':
        return number(date_.day, least, 2, 1, 31);
      case 'j':
        return number(day_of_year_, packed ? 3 : 1, 3, 1, 366);
      case 'a':
        return name(weekdays, weekday_.emplace());
      case '%':
        return literal('%');
      default:
        return time_field(directive, least);
    }
  }

  bool time_field(char directive, std::size_t least) {
    timed_ = true;
    switch (directive) {
      case 'H':
        return number(hour_, least, 2, 0, 23);
      case 'I':
        return number(hour_, least, 2, 1, 12);
      case 'p':
        return name(day_halves, half_.emplace());
      case 'M':
        return number(minute_, least, 2, 0, 59);
      case 'S':
        return number(second_, least, 2, 0, 59);
      case 'f':
        return fraction();
      default:
        return offset();
    }
  }

  bool number(int& value, std::size_t least, std::size_t most, int low, int high) {
    std::size_t count = 0;
    value = 0;
    for (; count < std::min(most, text_.size()) && digits::is_digit(text_[count]); ++count) {
      value = value * 10 + (text_[count] - '0');
    }
    text_.remove_prefix(count);
    return count >= least && value >= low && value <= high;
  }

  /// One of `names`, whole or as its first three letters.
  bool name(std::span<const std::string_view> names, int& index) {
    for (index = 0; index < std::ssize(names); ++index) {
      for (const auto form : {names[index], names[index].substr(0, 3)}) {
        if (!equal_ignoring_case(text_.substr(0, form.size()), form)) continue;
        text_.remove_prefix(form.size());
        return true;
      }
    }
    return false;
  }

  bool fraction() {
    const std::size_t before = text_.size();
    if (!number(micros_, 1, 6, 0, 999'999)) return false;
    micros_ *= static_cast<int>(digits::tens[6 - (before - text_.size())]);
    while (text_.starts_with('0')) text_.remove_prefix(1);
    return true;
  }

  bool offset() {
    offset_ = 0;
    if (literal('Z')) return true;
    if (constexpr std::size_t size = 3; is_named_utc(text_.substr(0, size))) {
      text_.remove_prefix(size);
      return true;
    }
    const bool negative = literal('-');
    int hours = 0;
    int minutes = 0;
    if (!(negative || literal('+')) || !number(hours, 2, 2, 0, 23)) return false;
    const bool more = literal(':') || (!text_.empty() && digits::is_digit(text_.front()));
    if (more && !number(minutes, 2, 2, 0, 59)) return false;
    offset_ = (hours * 60 + minutes) * (negative ? -1 : 1);
    return true;
  }

  std::string_view text_;
  CivilDate date_{0, 1, 1};
  int day_of_year_ = 1;
  int hour_ = 0;
  int minute_ = 0;
  int second_ = 0;
  int micros_ = 0;
  std::optional<int> weekday_;
  std::optional<int> half_;
  std::optional<int> offset_;  // In minutes.
  bool timed_ = false;
};

}  // namespace

DateFormat::DateFormat(std::string pattern) : pattern_(std::move(pattern)) {
  for (std::size_t i = 0; i < pattern_.size(); ++i) {
    if (pattern_[i] != '%') {
      steps_ += pattern_[i];
      continue;
    }
    ++i;
    if (pattern_[i] == '-') ++i;  // As in %-d: padding is optional anyway.
    steps_ += spell_out(pattern_[i]);
  }
  std::string directives;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (steps_[i] == '%') {
      ++i;
      directives += steps_[i];
    } else {
      separators_ += steps_[i];
    }
  }
  const auto has = [&](const char* any) { return directives.find_first_of(any) != std::string::npos; };
  has_time_ = has("HIMSfpz");
  const bool fixes_day = has("j") ? !has("mbd") : has("mb") && has("d");
  if (!has("Yy") || !fixes_day) {
    throw mistake("the date format " + quote(pattern_) + " needs a year, a month and a day")
        .with_hint(R"(for 31/01/2024 it is "%d/%m/%Y")");
  }
  if (has("I") != has("p"))
    throw mistake("the date format " + quote(pattern_) + " needs both %I and %p, or neither");
}

std::optional<Moment> DateFormat::parse(std::string_view text) const {
  Scanner scanner(text);
  if (!scanner.follow(steps_)) return std::nullopt;
  if (scanner.at_end()) return scanner.moment();
  if (has_time_ || text.find(' ') == std::string_view::npos) return std::nullopt;
  for (const auto time : trailing_times) {
    if (Scanner rest = scanner; rest.follow(time) && rest.at_end()) return rest.moment();
  }
  return std::nullopt;
}

}  // namespace weir
