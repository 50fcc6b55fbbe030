#include "inference/text_reader.hpp"

#include <climits>

#include "bytes/padded_copy.hpp"
#include "inference/batch_readers.hpp"
#include "inference/quick_values.hpp"
#include "inference/shape.hpp"
#include "json/json_value.hpp"
#include "text/late_zeros.hpp"
#include "text/plain_time.hpp"
#include "text/value_text.hpp"

namespace weir {
namespace {

/// A validity bitmap that takes no memory until there is a null.
class Nulls {
 public:
  explicit Nulls(std::size_t rows) : rows_(rows) {}
  void add(std::size_t row) {
    if (bits_.empty()) bits_.resize(bitmap_bytes(rows_), 0xFF);
    clear_bit(bits_.as<std::uint8_t>(), row);
  }
  Buffer finish() { return std::move(bits_); }

 private:
  std::size_t rows_;
  Buffer bits_;
};

[[gnu::noinline]] Column read_text(const Type& type, Cells cells) {
  Buffer offsets((cells.size() + 1) * sizeof(std::int32_t));
  auto* const ends = offsets.as<std::int32_t>();
  std::size_t total = 0;
  std::size_t nulls = 0;
  ends[0] = 0;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    total += cells[row].size();
    nulls += is_null(cells[row]) ? 1 : 0;
    ends[row + 1] = static_cast<std::int32_t>(total);
  }
  Buffer bytes(to_offset(total));
  static constexpr std::array<char, Buffer::padding> nothing{};
  char* out = bytes.data();
  for (const TextCell cell : cells) {
    copy_padded(out, is_null(cell) ? nothing.data() : cell.data(), cell.size());
    out += cell.size();
  }
  Buffer validity;
  if (nulls > 0) validity = make_bitmap(cells.size(), [&](std::size_t row) { return !is_null(cells[row]); });
  return {type, cells.size(), std::move(validity), std::move(offsets), std::move(bytes)};
}

/// As other programs write them: nan, inf, -INF, +Infinity.
std::optional<double> parse_not_finite(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (equal_ignoring_case(text, "nan")) return parse_float("NaN");
  if (!equal_ignoring_case(text, "inf") && !equal_ignoring_case(text, "infinity")) return std::nullopt;
  return parse_float(negative ? "-Infinity" : "Infinity");
}

constexpr bool is_number(Kind kind) {
  return kind == Kind::Int || kind == Kind::Float || kind == Kind::Decimal;
}

std::string a_value_of(const Type& type) {
  if (type.kind() == Kind::Int) return "an int";
  if (type.kind() == Kind::Binary) return "base64";
  return "a " + type.to_string();
}

/// The option that might make `text` a value of this kind, as a line of a hint.
std::string spelling_hint(std::string_view text, Kind kind, const Form& form) {
  const Readings readings = shape_of(text, {}).readings;
  if (readings == reading::null_marker) return "if it stands for no value, list it in \"null\"\n";
  if (is_number(kind)) {
    const bool plain = (readings & reading::point) != 0 && form.marks.decimal == '.';
    if (plain || (readings & reading::numbers) == 0 || (readings & reading::numbers) == reading::numbers)
      return {};
    return "\"decimal\" and \"thousands\" say what its marks mean\n";
  }
  if (kind == Kind::Bool || kind == Kind::Binary) return {};
  if (form.date_format) return "the column's \"date_format\" is " + quote(form.date_format->pattern()) + "\n";
  return "if it is spelt another way, give \"date_format\"\n";
}

}  // namespace

Form Form::given_by(const Spelling& spelling) {
  return {{spelling.decimal == 0 ? '.' : spelling.decimal, spelling.thousands}, spelling.date_format};
}

TextReader::TextReader(std::string column, Type type, Form form, bool declared)
    : column_(std::move(column)), type_(std::move(type)), form_(std::move(form)), declared_(declared) {}

/// 2.0 is let through: that is how programs write a whole float.
bool TextReader::loses_guarded_zero(std::string_view plain) const {
  if (!form_.guards_zeros) return false;
  const auto numeral = parse_numeral(plain);
  if (!numeral) return false;
  constexpr int least_usual_exponent = 16;  // No program writes a smaller whole number as 1e3.
  if (numeral->has_exponent)
    return !numeral->has_point && has_bare_exponent(plain) && numeral->exponent < least_usual_exponent;
  return numeral->fraction.ends_with('0') && std::ssize(numeral->fraction) > std::max(1, type_.scale());
}

template <class T>
std::optional<typename T::Value> TextReader::parse_number(std::string_view plain) const {
  const auto numeral = parse_numeral(plain);
  if (numeral && !declared_ && !is_amount(plain, *numeral)) return std::nullopt;
  if (loses_guarded_zero(plain)) return std::nullopt;
  if (numeral && !numeral->has_exponent && form_.late_zeros)
    form_.late_zeros->see(numeral->fraction.size(), numeral->fraction.ends_with('0'));
  if constexpr (T::kind == Kind::Int) {
    return parse_int(plain);
  } else if constexpr (T::kind == Kind::Decimal) {
    return parse_decimal(plain, type_.precision(), type_.scale());
  } else {
    if (numeral) return to_float(*numeral);
    return declared_ ? parse_not_finite(plain) : std::nullopt;
  }
}

std::optional<Moment> TextReader::parse_moment(std::string_view text) const {
  if (form_.date_format) {
    if (const auto moment = form_.date_format->parse(text)) return moment;
    // What %Y-%d-%m can't read is not to be taken the other way round.
    if (form_.date_format->pattern().starts_with("%Y-%d")) return std::nullopt;
  }
  if (const auto micros = parse_timestamp(text)) return Moment{Kind::Timestamp, *micros};
  if (const auto micros = parse_timestamptz(text); micros && (declared_ || text.ends_with('Z'))) {
    return Moment{Kind::TimestampTz, *micros};
  }
  return known_formats().front().format.parse(text);
}

template <class T>
std::optional<typename T::Value> TextReader::parse(std::string_view text) const {
  if constexpr (T::kind == Kind::Bool) {
    return parse_bool(text);
  } else if constexpr (T::kind == Kind::Date) {
    if (const auto days = form_.date_format ? std::nullopt : parse_date(text)) return days;
    const auto moment = parse_moment(text);
    if (!moment || moment->kind == Kind::TimestampTz || moment->micros % micros_per_day != 0)
      return std::nullopt;
    return static_cast<std::int32_t>(moment->micros / micros_per_day);
  } else if constexpr (T::kind == Kind::Timestamp || T::kind == Kind::TimestampTz) {
    const auto moment = parse_moment(text);
    if (!moment || (moment->kind == Kind::TimestampTz) != (T::kind == Kind::TimestampTz)) return std::nullopt;
    return moment->micros;
  } else {
    if (form_.marks == NumberMarks{}) return parse_number<T>(text);
    const auto plain = without_marks(text, form_.marks);
    return plain ? parse_number<T>(*plain) : std::nullopt;
  }
}

Error TextReader::misfit(std::string_view text) const {
  const Kind kind = type_.kind();
  const bool is_plain_float = kind == Kind::Float && form_.marks == NumberMarks{} && parse_numeral(text);
  const bool inexact = is_plain_float || loses_guarded_zero(without_marks(text, form_.marks).value_or(""));
  const char* const cause =
      declared_
          ? R"(the column's type is declared in "types")"
          : R"(the column's type was inferred from earlier rows: declare it in "types", or set "infer" to "all")";
  return bad_row(quote(text) + (inexact ? " would change as " : " is not ") + a_value_of(type_))
      .in_column(column_)
      .with_hint(spelling_hint(text, kind, form_) + cause);
}

std::optional<Error> TextReader::append(Builder& builder, TextCell cell) const {
  const std::string_view text = type_.kind() == Kind::Text ? cell : trimmed(cell);
  const bool only_spaces = text.empty() && !cell.empty();
  if (is_null(cell) || only_spaces) {
    builder.append_null();
    return std::nullopt;
  }
  const auto add = [&]<class T>(T /*type*/, const auto& value) -> std::optional<Error> {
    if (!value) return misfit(text);
    builder.append<T>(*value);
    return std::nullopt;
  };
  const auto add_parsed = [&]<class T>(T type) { return add(type, parse<T>(text)); };
  switch (type_.kind()) {
    case Kind::Text:
      builder.append<Text>(cell);
      return std::nullopt;
    case Kind::Binary:
      return add(Binary(), parse_base64(text));
    case Kind::Bool:
      return add_parsed(Bool());
    case Kind::Int:
      return add_parsed(Int());
    case Kind::Float:
      return add_parsed(Float());
    case Kind::Decimal:
      return add_parsed(Decimal());
    case Kind::Date:
      return add_parsed(Date());
    case Kind::Timestamp:
      return add_parsed(Timestamp());
    case Kind::TimestampTz:
      return add_parsed(TimestampTz());
    default:
      auto error = append_json(builder, text);
      if (error) error->column = column_;
      return error;
  }
}

template <class T>
bool TextReader::append_quickly(Builder& builder, TextCell cell) const {
  const QuickValues quick(type_, form_);
  typename T::Value value{};
  bool is_read = false;
  if constexpr (is_number(T::kind)) {
    PlainNumber number;
    is_read = read_plain_number(cell, number) && quick.read(T(), number, value);
  } else {
    is_read = quick.read(T(), cell, value);
  }
  if (is_read) builder.append<T>(value);
  return is_read;
}

bool TextReader::append_if_plain(Builder& builder, TextCell cell) const {
  if (cell.empty()) return false;
  switch (type_.kind()) {
    case Kind::Text:
      builder.append<Text>(cell);
      return true;
    case Kind::Int:
      return append_quickly<Int>(builder, cell);
    case Kind::Float:
      return append_quickly<Float>(builder, cell);
    case Kind::Decimal:
      return append_quickly<Decimal>(builder, cell);
    case Kind::Date:
      return append_quickly<Date>(builder, cell);
    case Kind::Timestamp:
      return append_quickly<Timestamp>(builder, cell);
    case Kind::TimestampTz:
      return append_quickly<TimestampTz>(builder, cell);
    default:
      return false;
  }
}

template <class T>
[[gnu::noinline]] Column TextReader::read_fixed(Cells cells, std::vector<BadCell>& bad) const {
  const QuickValues quick(type_, form_);
  using Value = typename T::Value;
  Buffer buffer(cells.size() * sizeof(Value));
  auto* const values = buffer.as<Value>();
  Nulls nulls(cells.size());
  const auto slow = [&](std::size_t row) __attribute__((noinline)) {
    const std::string_view text = trimmed(cells[row]);
    const auto value = is_null(text) ? std::nullopt : parse<T>(text);
    values[row] = value.value_or(Value());
    if (value) return;
    nulls.add(row);
    const bool only_spaces = text.empty() && !cells[row].empty();
    if (!is_null(text) && !only_spaces) bad.push_back({row, misfit(text)});
  };
  for (std::size_t start = 0; start < cells.size(); start += CellBatch::most) {
    const Cells some = CellBatch::from(cells, start);
    const auto take = [&](const CellBatch::Numbers& read) {
      for (std::size_t i = 0; i < some.size(); ++i) values[start + i] = static_cast<Value>(read[i]);
    };
    const auto read_others = [&](const CellBatch& batch, auto read) {
      batch.for_each_other([&](std::size_t i) __attribute__((always_inline)) {
        if (is_null(some[i])) {
          values[start + i] = Value();
          nulls.add(start + i);
        } else if (!read(i, values[start + i])) {
          slow(start + i);
        }
      });
    };
    if constexpr (is_number(T::kind)) {
      constexpr int most_short_digits = 8;
      const bool fits = T::kind == Kind::Int || (T::kind == Kind::Decimal && form_.marks.decimal == '.' &&
                                                 type_.precision() >= most_short_digits);
      const ShortNumbers short_ones(some, fits ? type_.scale() : UINT_MAX);
      if (short_ones.others != CellBatch(some).others) take(short_ones.digits);
      const PlainNumbers plain(some, short_ones.others);
      read_others(short_ones, [&](std::size_t i, Value& value) {
        PlainNumber number;
        return plain.read(i, number) && quick.read(T(), number, value);
      });
    } else {
      const PlainTimes times(some, form_.date_format ? Kind::Text : T::kind);
      if (times.others != CellBatch(some).others) take(times.values);
      read_others(times, [&](std::size_t i, Value& value) { return quick.read(T(), some[i], value); });
    }
  }
  return {type_, cells.size(), nulls.finish(), std::move(buffer)};
}

Column TextReader::read_slowly(Cells cells, std::vector<BadCell>& bad) const {
  Builder builder(type_);
  builder.reserve(cells.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (auto error = append(builder, cells[row])) {
      bad.push_back({row, std::move(*error)});
      builder.append_null();
    }
  }
  return builder.finish();
}

Column TextReader::read(Cells cells, std::vector<BadCell>& bad) const {
  switch (type_.kind()) {
    case Kind::Text:
      return read_text(type_, cells);
    case Kind::Int:
      return read_fixed<Int>(cells, bad);
    case Kind::Float:
      return read_fixed<Float>(cells, bad);
    case Kind::Decimal:
      return read_fixed<Decimal>(cells, bad);
    case Kind::Date:
      return read_fixed<Date>(cells, bad);
    case Kind::Timestamp:
      return read_fixed<Timestamp>(cells, bad);
    case Kind::TimestampTz:
      return read_fixed<TimestampTz>(cells, bad);
    default:
      return read_slowly(cells, bad);
  }
}

}  // namespace weir
