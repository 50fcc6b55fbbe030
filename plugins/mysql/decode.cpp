#include "mysql/decode.hpp"

#include <fmt/core.h>

#include "mysql/rows.hpp"
#include "text/characters.hpp"
#include "text/time_text.hpp"

namespace weir::my {
namespace {

bool append_decoded(Builder& out, std::string_view text) {
  switch (out.type().kind()) {
    case Kind::Date:
      return append_if<Date>(out, parse_date(text));
    case Kind::Timestamp:
    case Kind::TimestampTz:
      return append_if<Timestamp>(out, parse_timestamp(text));
    case Kind::Text:
      // The server lets half of a surrogate pair pass for a character.
      return utf8_prefix(text) == text.size() && tables::append_plain_field(out, text);
    default:
      return tables::append_plain_field(out, text);
  }
}

Error undecodable(std::string_view text, const Field& field) {
  const Kind kind = field.type.kind();
  const bool is_dated = kind == Kind::Date || kind == Kind::Timestamp || kind == Kind::TimestampTz;
  Error why = bad_row(fmt::format("{} doesn't fit the type {}", quote(text), field.type.to_string()))
                  .in_column(field.name);
  if (kind == Kind::Text) why.message = "the text is not valid UTF-8";
  if (is_dated) why.hint = "a \"query\" can read the column as text, with cast(... as char)";
  if (is_dated && is_zero_date(text))
    why.hint = "to read a date of zeros as null, set \"zero_dates\" to \"null\"";
  return why;
}

}  // namespace

tables::Decoded decode_rows(const tables::RawRows& rows, const Schema& schema, const Needs& needs) {
  return tables::decode_fields(rows, schema, needs, {append_decoded, undecodable});
}

}  // namespace weir::my
