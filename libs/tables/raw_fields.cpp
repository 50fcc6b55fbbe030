#include "tables/raw_fields.hpp"

#include <charconv>

#include "exact/exact_text.hpp"
#include "exact/nanoseconds.hpp"
#include "json/json_value.hpp"
#include "text/number_text.hpp"
#include "text/pieces.hpp"

namespace weir::tables {
namespace {

std::optional<double> parse_double(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() ? std::optional(value) : std::nullopt;
}

class FieldForm final : public RowForm {
 public:
  explicit FieldForm(const Schema& schema) : fields_(schema.size()) {
    for (const auto& field : schema)
      has_zone_.push_back(meaning_of(field.type) == Meaning::Moment && is_zoned(field.type));
  }

  std::optional<std::string_view> text(std::string_view row, std::size_t column, Buffer& /*room*/) override {
    for (std::size_t i = 0; i < column; ++i) take_raw_field(row);
    return take_raw_field(row);
  }

  // A moment is spelt in the session's zone, which may be another in the next run.
  void append_values(std::string_view row, std::span<const std::size_t> columns, Buffer& out) override {
    for (auto& field : fields_) field = take_raw_field(row);
    for (const std::size_t column : columns) {
      const auto& field = fields_[column];
      const auto moment = field && has_zone_[column] ? read_moment(*field) : std::nullopt;
      if (moment) {
        append_raw_field(out, std::string_view(reinterpret_cast<const char*>(&*moment), sizeof *moment));
      } else {
        append_raw_field(out, field);
      }
    }
  }

 private:
  std::vector<std::optional<std::string_view>> fields_;
  std::vector<bool> has_zone_;
};

}  // namespace

std::unique_ptr<RowForm> field_form(const Schema& schema) { return std::make_unique<FieldForm>(schema); }

bool append_plain_field(Builder& out, std::string_view text) {
  const Type& type = out.type();
  switch (type.kind()) {
    case Kind::Int:
      return append_if<Int>(out, parse_int(text));
    case Kind::Float:
      return append_if<Float>(out, parse_double(text));
    case Kind::Decimal:
      return append_if<Decimal>(out, parse_decimal(text, type.precision(), type.scale()));
    case Kind::Json:
      if (text != "null") return !append_json(out, text);
      out.append<Json>(text);  // The server tells JSON's null from SQL's.
      return true;
    default:
      out.append<Text>(text);
      return true;
  }
}

void append_raw_field(Buffer& rows, std::optional<std::string_view> text) {
  rows.push(text ? static_cast<std::int32_t>(text->size()) : -1);
  if (text) rows.append(*text);
}

std::optional<std::string_view> take_raw_field(std::string_view& rows) {
  std::int32_t length = 0;
  std::memcpy(&length, rows.data(), sizeof length);
  rows.remove_prefix(sizeof length);
  if (length < 0) return std::nullopt;
  const std::string_view text = rows.substr(0, length);
  rows.remove_prefix(length);
  return text;
}

Decoded decode_fields(const RawRows& rows, const Schema& schema, const Needs& needs, FieldReader reader) {
  Decoded decoded{{rows.size(), {}}, {}};
  std::vector<Builder> builders;
  for (const auto& field : schema) builders.emplace_back(field.type);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::string_view rest = rows.from(row);
    for (std::size_t i = 0; i < builders.size(); ++i) {
      const auto text = take_raw_field(rest);
      if (needs[i].use == Use::None) continue;
      const bool is_appended = text && reader.append(builders[i], *text);
      if (is_appended) continue;
      builders[i].truncate(row);
      builders[i].append_null();
      if (text && needs[i].use == Use::Used) decoded.faults.add(row, i, reader.misfit(*text, schema[i]));
    }
  }
  for (std::size_t i = 0; i < builders.size(); ++i) {
    const bool is_unused = needs[i].use == Use::None;
    decoded.chunk.columns.push_back(is_unused ? Column::nulls(schema[i].type, rows.size())
                                              : builders[i].finish());
  }
  return decoded;
}

std::string show_fields(std::string_view rows, std::size_t width) {
  std::vector<std::string_view> fields(width);
  for (auto& field : fields) field = take_raw_field(rows).value_or("\\N");
  return joined(fields, "\t");
}

}  // namespace weir::tables
