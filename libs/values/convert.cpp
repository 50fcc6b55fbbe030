#include "values/convert.hpp"

#include <cmath>
#include <unordered_map>
#include <weir/builder.hpp>

#include "values/json_value.hpp"
#include "values/number_text.hpp"
#include "values/time_text.hpp"
#include "values/value_text.hpp"

namespace weir {
namespace {

using Misfits = std::vector<Misfit>;

constexpr int int_digits = 19;

bool is_number(Kind kind) { return kind == Kind::Int || kind == Kind::Float || kind == Kind::Decimal; }
bool is_number_or_bool(Kind kind) { return is_number(kind) || kind == Kind::Bool; }
bool is_time(Kind kind) { return kind == Kind::Date || kind == Kind::Timestamp || kind == Kind::TimestampTz; }
bool is_notation(Kind kind) { return kind == Kind::Text || kind == Kind::Json; }

// ---- One value. Each of these gives nothing where the value would change.

std::optional<std::int64_t> int_of(double value) {
  if (!(value >= -0x1p63 && value < 0x1p63) || std::trunc(value) != value) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

std::optional<double> float_of(std::int64_t value) {
  const auto nearest = static_cast<double>(value);
  return int_of(nearest) == value ? std::optional(nearest) : std::nullopt;
}

std::optional<double> float_of(Int128 digits, int scale) {
  // A double keeps any 15 digits, and one division of two exact doubles is correctly rounded.
  if (constexpr std::int64_t kept = 1'000'000'000'000'000; digits > -kept && digits < kept && scale <= 22) {
    return static_cast<double>(static_cast<std::int64_t>(digits)) / static_cast<double>(power_of_ten(scale));
  }
  for (; scale > 0 && digits % 10 == 0; --scale) digits /= 10;
  std::array<char, scalar_text_room> text;
  return parse_float({text.data(), write_decimal(text.data(), digits, scale)});
}

std::optional<Int128> decimal_of(double value, const Type& to) {
  std::array<char, scalar_text_room> text;
  return parse_decimal({text.data(), write_float(text.data(), value)}, to.precision(), to.scale());
}

std::optional<Int128> rescaled(Int128 digits, int from, int precision, int scale) {
  if (scale < from) {
    const Int128 dropped = power_of_ten(from - scale);
    if (digits % dropped != 0) return std::nullopt;
    digits /= dropped;
  }
  const int added = std::max(0, scale - from);
  const Int128 limit = power_of_ten(precision - added);
  if (digits <= -limit || digits >= limit) return std::nullopt;
  return digits * power_of_ten(added);
}

std::optional<std::int64_t> int_of(Int128 digits, int scale) {
  const auto whole = rescaled(digits, scale, max_precision, 0);
  if (!whole || *whole < INT64_MIN || *whole > INT64_MAX) return std::nullopt;
  return static_cast<std::int64_t>(*whole);
}

std::optional<bool> bool_of(std::optional<std::int64_t> value) {
  return value && (*value == 0 || *value == 1) ? std::optional(*value == 1) : std::nullopt;
}

std::optional<std::int64_t> midnight_of(std::optional<std::int32_t> days) {
  std::int64_t micros = 0;
  if (!days || __builtin_mul_overflow(*days, micros_per_day, &micros)) return std::nullopt;
  return micros;
}

std::optional<std::int32_t> date_of(std::optional<std::int64_t> micros) {
  if (!micros || *micros % micros_per_day != 0) return std::nullopt;
  return static_cast<std::int32_t>(*micros / micros_per_day);
}

std::optional<std::int64_t> parse_zoneless(std::string_view text) {
  const auto micros = parse_timestamp(text);
  return micros ? micros : midnight_of(parse_date(text));
}

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

// ---- A column of scalars.

std::string misfit_message(const Column& column, std::size_t row, const Type& to) {
  const std::string value = show_value(column, row);
  if (to.kind() == Kind::Binary) return value + " is not base64";
  const char* verb = column.kind() == Kind::Text ? " is not " : " can't be held exactly by ";
  return value + verb + (to.kind() == Kind::Int ? "an " : "a ") + to.to_string();
}

class ScalarConversion {
 public:
  ScalarConversion(const Column& column, const Type& to, Misfits& misfits)
      : column_(column), to_(to), misfits_(misfits) {}

  Column run() {
    switch (column_.kind()) {
      case Kind::Text:
        return from_text();
      case Kind::Bool:
        return from_whole<Bool>();
      case Kind::Int:
        return from_whole<Int>();
      case Kind::Float:
        return from_float();
      case Kind::Decimal:
        return from_decimal();
      case Kind::Date:
        return each<Date, Timestamp>(midnight_of);
      default:
        return each<Timestamp, Date>(date_of);
    }
  }

 private:
  template <class From, class To, class Change>
  Column each(Change change) {
    Builder out(to_);
    out.reserve(column_.size());
    for (std::uint32_t row = 0; row < column_.size(); ++row) {
      if (column_.is_null(row)) {
        out.append_null();
      } else if (const auto value = change(column_.get<From>(row))) {
        out.append<To>(*value);
      } else {
        refuse(out, row);
      }
    }
    return out.finish();
  }

  void refuse(Builder& out, std::uint32_t row) {
    out.append_null();
    misfits_.push_back({row, misfit_message(column_, row, to_)});
  }

  template <class To, class Parse>
  Column parsed(Parse parse) {
    return each<Text, To>([&](std::string_view text) { return parse(trimmed(text)); });
  }

  Column from_text() {
    switch (to_.kind()) {
      case Kind::Bool:
        return parsed<Bool>(
            [](auto text) { return text.size() == 1 ? bool_of(parse_int(text)) : parse_bool(text); });
      case Kind::Int:
        return parsed<Int>([](auto text) { return parse_int(text); });
      case Kind::Float:
        return parsed<Float>([](auto text) { return parse_float(text); });
      case Kind::Decimal:
        return parsed<Decimal>([&](auto text) { return parse_decimal(text, to_.precision(), to_.scale()); });
      case Kind::Binary:
        return parsed<Binary>(parse_base64);
      case Kind::Date:
        return parsed<Date>([](auto text) {
          const auto days = parse_date(text);
          return days ? days : date_of(parse_timestamp(text));
        });
      case Kind::Timestamp:
        return parsed<Timestamp>(parse_zoneless);
      default:
        return parsed<TimestampTz>([](auto text) {
          const auto micros = parse_timestamptz(text);
          return micros ? micros : parse_zoneless(text);
        });
    }
  }

  template <class From>
  Column from_whole() {
    switch (to_.kind()) {
      case Kind::Bool:
        return each<From, Bool>(bool_of);
      case Kind::Int:
        return each<From, Int>([](std::int64_t value) { return std::optional(value); });
      case Kind::Float:
        return each<From, Float>([](std::int64_t value) { return float_of(value); });
      default:
        return each<From, Decimal>(
            [&](Int128 value) { return rescaled(value, 0, to_.precision(), to_.scale()); });
    }
  }

  Column from_float() {
    switch (to_.kind()) {
      case Kind::Bool:
        return each<Float, Bool>([](double value) { return bool_of(int_of(value)); });
      case Kind::Int:
        return each<Float, Int>([](double value) { return int_of(value); });
      default:
        return each<Float, Decimal>([&](double value) { return decimal_of(value, to_); });
    }
  }

  Column from_decimal() {
    const int scale = column_.type().scale();
    switch (to_.kind()) {
      case Kind::Bool:
        return each<Decimal, Bool>([&](Int128 digits) { return bool_of(int_of(digits, scale)); });
      case Kind::Int:
        return each<Decimal, Int>([&](Int128 digits) { return int_of(digits, scale); });
      case Kind::Float:
        return each<Decimal, Float>([&](Int128 digits) { return float_of(digits, scale); });
      default:
        return each<Decimal, Decimal>(
            [&](Int128 digits) { return rescaled(digits, scale, to_.precision(), to_.scale()); });
    }
  }

  const Column& column_;
  const Type& to_;
  Misfits& misfits_;
};

/// Whether every value of `from` is a value of `to` already, bit for bit.
bool is_laid_out_as(const Type& from, const Type& to) {
  if (from.kind() == Kind::Decimal && to.kind() == Kind::Decimal) {
    return from.scale() == to.scale() && from.precision() <= to.precision();
  }
  const auto has_clock = [](Kind kind) { return kind == Kind::Timestamp || kind == Kind::TimestampTz; };
  return from == to || (has_clock(from.kind()) && has_clock(to.kind()));
}

Column relabelled(const Column& column, const Type& to) {
  Column::Layout layout = column.layout();
  layout.type = to;
  return Column(std::move(layout));
}

// ---- JSON, lists and structs.

Column from_json(const Column& column, const Type& to, Misfits& misfits) {
  Builder out(to);
  for (std::uint32_t row = 0; row < column.size(); ++row) {
    if (!column.is_null(row)) {
      if (auto error = append_json(out, column.get<Text>(row)))
        misfits.push_back({row, std::move(error->message)});
    }
    out.pad_to(row + 1);
  }
  return out.finish();
}

Column as_json(const Column& column) {
  Builder out(Kind::Json);
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row)) {
      out.append_null();
    } else {
      write_json(out.bytes(), column, row);
      out.end_bytes();
    }
  }
  return out.finish();
}

/// The validity of a list or a struct whose parts gave the misfits `inner`. The first of each row is kept.
Buffer nested_validity(const Column& column, Misfits inner, Misfits& misfits) {
  if (inner.empty() && !column.may_have_nulls()) return {};
  Buffer validity = make_bitmap(column.size(), [&](std::size_t row) { return !column.is_null(row); });
  std::stable_sort(inner.begin(), inner.end(), [](const auto& a, const auto& b) { return a.row < b.row; });
  for (auto& misfit : inner) {
    if (!get_bit(validity.as<std::uint8_t>(), misfit.row)) continue;
    clear_bit(validity.as<std::uint8_t>(), misfit.row);
    misfits.push_back(std::move(misfit));
  }
  return validity;
}

Column convert_list(const Column& list, const Type& to, Misfits& misfits) {
  const Range all = list.range(0, list.size());
  Misfits inner;
  Column elements = convert(list.elements().slice(all.begin, all.size()), to.element(), inner);
  std::uint32_t row = 0;
  for (auto& misfit : inner) {
    while (list.range(row).end <= all.begin + misfit.row) ++row;
    misfit.row = row;
  }
  Buffer offsets;
  for (std::size_t i = 0; i <= list.size(); ++i) offsets.push(list.offsets()[i] - list.offsets()[0]);
  Buffer validity = nested_validity(list, std::move(inner), misfits);
  return {to, list.size(), std::move(validity), std::move(offsets), {}, {std::move(elements)}};
}

std::unordered_map<std::string_view, std::size_t> positions_of(std::span<const Field> fields) {
  std::unordered_map<std::string_view, std::size_t> positions;
  for (std::size_t i = 0; i < fields.size(); ++i) positions.emplace(fields[i].name, i);
  return positions;
}

/// For each field of `from`, its place in `to`. Exact names are matched first, and no place is given twice.
std::vector<std::optional<std::size_t>> match_fields(const Type& from, const Type& to) {
  const auto positions = positions_of(to.fields());
  std::vector<std::optional<std::size_t>> places(from.fields().size());
  std::vector<bool> taken(to.fields().size());
  const auto give = [&](std::size_t field, std::size_t place) {
    if (!taken[place]) places[field] = place;
    taken[place] = true;
  };
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (const auto found = positions.find(from.fields()[i].name); found != positions.end())
      give(i, found->second);
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i]) continue;
    if (const auto place = find_field(to.fields(), from.fields()[i].name)) give(i, *place);
  }
  return places;
}

Column convert_struct(const Column& column, const Type& to, Misfits& misfits) {
  std::vector<Column> children;
  for (const auto& field : to.fields()) children.push_back(Column::nulls(field.type, column.size()));
  const auto places = match_fields(column.type(), to);
  Misfits inner;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Column field = column.field(i);
    const std::size_t first = inner.size();
    if (const auto place = places[i]) {
      children[*place] = convert(field, to.fields()[*place].type, inner);
    } else {
      for (std::uint32_t row = 0; row < field.size(); ++row) {
        if (!field.is_null(row))
          inner.push_back({row, "the new type has no place for " + show_value(field, row)});
      }
    }
    for (auto& misfit : std::span(inner).subspan(first)) {
      misfit.why = "in the field " + quote(column.type().fields()[i].name) + ", " + misfit.why;
    }
  }
  return {to, column.size(), nested_validity(column, std::move(inner), misfits), {}, {}, std::move(children)};
}

// ---- Merging.

std::optional<Type> common_struct(const Type& a, const Type& b) {
  std::vector<Field> fields(a.fields().begin(), a.fields().end());
  const auto positions = positions_of(a.fields());
  for (const auto& field : b.fields()) {
    const auto found = positions.find(field.name);
    if (found == positions.end()) {
      fields.push_back(field);
    } else if (auto type = common_type(fields[found->second].type, field.type)) {
      fields[found->second].type = std::move(*type);
    } else {
      return std::nullopt;
    }
  }
  return Type::structure(std::move(fields));
}

std::optional<Type> common_decimal(const Type& a, const Type& b) {
  const auto whole_digits = [](const Type& type) {
    return type.kind() == Kind::Int ? int_digits : type.precision() - type.scale();
  };
  const int scale = std::max(a.scale(), b.scale());
  const int precision = std::max(whole_digits(a), whole_digits(b)) + scale;
  return precision <= max_precision ? std::optional(Type::decimal(precision, scale)) : std::nullopt;
}

}  // namespace

bool can_convert(const Type& from, const Type& to) {
  const Kind a = from.kind();
  const Kind b = to.kind();
  if (is_notation(a) || is_notation(b)) return true;
  if (a == Kind::List && b == Kind::List) return can_convert(from.element(), to.element());
  if (a == Kind::Struct && b == Kind::Struct) {
    const auto places = match_fields(from, to);
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i] && !can_convert(from.fields()[i].type, to.fields()[*places[i]].type)) return false;
    }
    return true;
  }
  return a == b || (is_number_or_bool(a) && is_number_or_bool(b)) || (is_time(a) && is_time(b));
}

Column convert(const Column& column, const Type& to, std::vector<Misfit>& misfits) {
  if (is_laid_out_as(column.type(), to)) return relabelled(column, to);
  if (column.layout().all_null || column.size() == 0) return Column::nulls(to, column.size());
  if (to.kind() == Kind::Text) return relabelled(to_text(column), to);
  if (column.kind() == Kind::Json) return from_json(column, to, misfits);
  if (column.kind() == Kind::Text && (to.is_nested() || to.kind() == Kind::Json)) {
    return from_json(column, to, misfits);
  }
  if (to.kind() == Kind::Json) return as_json(column);
  if (column.kind() == Kind::List && to.kind() == Kind::List) return convert_list(column, to, misfits);
  if (column.kind() == Kind::Struct && to.kind() == Kind::Struct) return convert_struct(column, to, misfits);
  if (!can_convert(column.type(), to)) {
    throw bug(column.type().to_string() + " can't be converted to " + to.to_string());
  }
  return ScalarConversion(column, to, misfits).run();
}

std::optional<Type> common_type(const Type& a, const Type& b) {
  if (a.is_untyped()) return b;
  if (b.is_untyped()) return a;
  const auto are = [&](Kind x, Kind y) {
    return (a.kind() == x && b.kind() == y) || (a.kind() == y && b.kind() == x);
  };
  if (are(Kind::List, Kind::List)) {
    const auto element = common_type(a.element(), b.element());
    return element ? std::optional(Type::list(*element)) : std::nullopt;
  }
  if (are(Kind::Struct, Kind::Struct)) return common_struct(a, b);
  if (a == b) return a.native_name() == b.native_name() ? a : Type(Kind::Text);
  if (are(Kind::Decimal, Kind::Decimal) || are(Kind::Decimal, Kind::Int)) return common_decimal(a, b);
  if (are(Kind::Date, Kind::Timestamp)) return Kind::Timestamp;
  // Text is left out: convert() would read it as JSON, where a merge would have to quote it.
  const Type& other = a.kind() == Kind::Json ? b : a;
  if (are(Kind::Json, other.kind()) && (is_number_or_bool(other.kind()) || other.is_nested()))
    return Kind::Json;
  return std::nullopt;
}

}  // namespace weir
