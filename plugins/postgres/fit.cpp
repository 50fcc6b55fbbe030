#include "postgres/fit.hpp"

#include <weir/builder.hpp>

#include "postgres/decode.hpp"
#include "postgres/limits.hpp"
#include "postgres/literals.hpp"
#include "postgres/zones.hpp"
#include "tables/codes.hpp"
#include "text/value_text.hpp"

namespace weir::pg {
namespace {

using Misfits = std::vector<Misfit>;

bool has_next_dimension(const Type& list, const PgType& array) {
  return list.element().kind() == Kind::List && !array.element->is_json();
}

/// What the elements of a list go to: the array's elements, or for a list of lists its next dimension.
const PgType& inner_type(const Type& list, const PgType& array) {
  return has_next_dimension(list, array) ? array : *array.element;
}

/// The list that JSON text is read as, on its way to an array.
Type list_for(const PgType& array) {
  const Kind kind = weir_type(*array.element).kind();
  const bool is_quoted = kind == Kind::Text && array.element->oid != oid::numeric;
  return Type::list(is_quoted || array.element->is_dated() ? Kind::Text : Kind::Json);
}

Column converted(const Column& column, const Type& to, const Customs& customs, Misfits& misfits) {
  return to.kind() == Kind::TimestampTz ? customs.clock.instants(column, misfits)
                                        : convert(column, to, misfits);
}

/// Text whose times the server would read in its own zone, with theirs spelt out. In a composite, a time
/// can't be told from a text.
Column with_zones(const Column& texts, const PgType& to, const WallClock& clock, Misfits& misfits) {
  if (to.oid == oid::timetz) return with_clock_offsets(texts, clock, misfits);
  const bool lists_instants = !to.is_dated() && to.holds(oid::timestamptz) && !to.holds(oid::record);
  return lists_instants ? with_clock_zones(texts, clock, misfits) : texts;
}

/// An array has no empty dimension. Older servers refuse {{},{}}, but newer ones make {} of it.
void refuse_empty_lists(const Column& lists, Misfits& misfits) {
  for (std::uint32_t row = 0; row < lists.size(); ++row) {
    if (lists.is_null(row) || lists.range(row).size() > 0) continue;
    misfits.push_back({row, "an array can't hold an empty list; a jsonb would"});
  }
}

Column fit_list(const Column& list, const PgType& array, const Customs& customs, Misfits& misfits) {
  const Range all = list.range(0, list.size());
  Misfits inner;
  const Column given = list.elements().slice(all.begin, all.size());
  if (has_next_dimension(list.type(), array)) refuse_empty_lists(given, inner);
  Column elements = fit(given, inner_type(list.type(), array), customs, inner);
  const std::span ends(list.offsets() + 1, list.size());
  for (auto& [element, why] : inner) {
    const auto row = std::ranges::upper_bound(ends, to_offset(all.begin + element)) - ends.begin();
    if (!list.is_null(row)) misfits.push_back({static_cast<std::uint32_t>(row), std::move(why)});
  }
  Buffer offsets;
  for (std::size_t i = 0; i <= list.size(); ++i) offsets.push(list.offsets()[i] - list.offsets()[0]);
  const Type type = Type::list(elements.type());
  return {type,
          list.size(),
          make_bitmap(list.size(), [&](std::size_t row) { return !list.is_null(row); }),
          std::move(offsets),
          {},
          {std::move(elements)}};
}

/// Whether text is a value of `to`, a date, timestamp or array, in the server's own spelling. If so, what it
/// holds that wouldn't fit is blamed on `row`.
bool is_literal(std::string_view text, const PgType& to, const Customs& customs, std::uint32_t row,
                Misfits& misfits) {
  const bool is_infinite = text == "infinity" || text == "-infinity";
  if (to.is_dated()) return is_infinite || parse_dated(text, weir_type(to).kind());
  const auto array = parse_array(text);
  if (!array) return false;
  if (to.element->oid == oid::boolean || to.element->oid == oid::bytea) return true;
  Builder elements(Kind::Text);
  for (const auto& element : array->elements) {
    if (element) {
      elements.append<Text>(*element);
    } else {
      elements.append_null();
    }
  }
  Misfits inner;
  fit(elements.finish(), *to.element, customs, inner);
  if (!inner.empty()) misfits.push_back({row, std::move(inner.front().why)});
  return true;
}

/// Text on its way to a date, a timestamp or an array. The server would read 03/04/25 by its own settings, or
/// drop a time or a zone, so all but its own spellings are read here and spelt anew.
Column respell(const Column& texts, const PgType& to, const Customs& customs, Misfits& misfits) {
  std::vector<bool> kept(texts.size());
  const bool is_same_type = texts.type().native_name() == to.name;
  for (std::uint32_t row = 0; row < texts.size(); ++row) {
    kept[row] =
        !texts.is_null(row) && (is_same_type || is_literal(texts.get<Text>(row), to, customs, row, misfits));
  }
  const Column others = texts.with_nulls([&](std::size_t row) { return kept[row]; });
  if (to.element) tables::refuse_null_words(others, misfits);
  const Type read_as = to.element ? list_for(to) : weir_type(to);
  const Column typed = fit(converted(others, read_as, customs, misfits), to, customs, misfits);
  Builder out(Kind::Text);
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (kept[row]) {
      out.append_from(texts, row);
    } else if (!typed.is_null(row)) {
      write_literal(out.bytes(), typed, row);
      out.end_bytes();
    }
    out.pad_to(row + 1);
  }
  return out.finish();
}

/// Text on its way to a boolean or a bytea, with the server's own spellings, t, f and \x00ff, changed to
/// weir's.
Column without_server_spellings(const Column& texts, const PgType& to) {
  Builder out(Kind::Text);
  Buffer bytes;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    const std::string_view text = texts.is_null(row) ? "" : texts.get<Text>(row);
    bytes.clear();
    if (to.oid == oid::boolean && (text == "t" || text == "f")) {
      out.append<Text>(text == "t" ? "true" : "false");
    } else if (to.oid == oid::bytea && parse_bytea(text, bytes)) {
      write_base64(out.bytes(), bytes.view());
      out.end_bytes();
    } else {
      out.append_from(texts, row);
    }
  }
  return out.finish();
}

Column fit_text(const Column& texts, const PgType& to, const Customs& customs, Misfits& misfits) {
  if (to.element || to.is_dated()) return respell(texts, to, customs, misfits);
  if (to.is_json()) return tables::as_json(texts, misfits);
  if (to.is_number()) tables::refuse_codes(texts, misfits);
  const bool is_numeric = texts.type().native_name().starts_with("numeric");
  const bool has_two_spellings = !is_numeric && (to.oid == oid::boolean || to.oid == oid::bytea);
  return convert(has_two_spellings ? without_server_spellings(texts, to) : texts,
                 wire_type(texts.type(), to).value(), misfits);
}

bool is_exact_number(const Type& type) { return type.kind() == Kind::Int || type.kind() == Kind::Decimal; }

std::optional<Type> array_wire_type(const Type& from, const PgType& to) {
  if (from.kind() == Kind::Json) return wire_type(list_for(to), to);
  if (from.kind() != Kind::List) return std::nullopt;
  const auto element = wire_type(from.element(), inner_type(from, to));
  return element ? std::optional(Type::list(*element)) : std::nullopt;
}

}  // namespace

std::optional<Type> wire_type(const Type& from, const PgType& to) {
  const bool is_text = from.kind() == Kind::Text;
  if (is_text && (to.element || to.is_dated())) return Kind::Text;
  if (to.element) return array_wire_type(from, to);
  if (to.oid == oid::numeric && is_exact_number(from)) return from;
  const Type natural = weir_type(to);
  if (to.oid != oid::numeric && natural.native_name().empty()) {
    return can_convert(from, natural) ? std::optional(natural) : std::nullopt;
  }
  // The server parses the rest. Given a date for a time of day, say, it would drop what it has no place for.
  const bool is_plain =
      is_text || is_exact_number(from) || from.kind() == Kind::Float || from.kind() == Kind::Json;
  return is_plain || from.is_nested() ? std::optional<Type>(Kind::Text) : std::nullopt;
}

Column fit(const Column& column, const PgType& to, const Customs& customs, Misfits& misfits) {
  if (to.element && column.kind() == Kind::Json) {
    return fit(convert(column, list_for(to), misfits), to, customs, misfits);
  }
  if (to.element && column.kind() == Kind::List) return fit_list(column, to, customs, misfits);
  if (column.kind() == Kind::Json && to.is_number()) tables::refuse_codes(column, misfits);
  Column sent = column.kind() == Kind::Text
                    ? fit_text(with_zones(column, to, customs.clock, misfits), to, customs, misfits)
                    : converted(column, wire_type(column.type(), to).value(), customs, misfits);
  check_limits(sent, to, misfits);
  return to.oid == oid::money ? customs.money.for_server(sent, misfits) : sent;
}

}  // namespace weir::pg
