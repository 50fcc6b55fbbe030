#include "parquet/to_arrow.hpp"

#include <arrow/array.h>
#include <arrow/array/concatenate.h>
#include <arrow/c/bridge.h>
#include <arrow/extension/json.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>

#include <weir/arrow.hpp>
#include <weir/builder.hpp>

#include "parquet/native_types.hpp"
#include "parquet/status.hpp"

namespace weir::pq {
namespace {

enum class Natives : std::uint8_t { AsText, Restored };

std::shared_ptr<arrow::Field> arrow_field(const std::string& name, const Type& type, Natives natives) {
  if (type.kind() == Kind::List)
    return arrow::field(name, arrow::list(arrow_field("element", type.element(), natives)));
  if (type.kind() == Kind::Struct) {
    if (type.fields().empty()) {
      throw mistake("Parquet can't hold a struct with no fields")
          .in_column(name)
          .with_hint("cast it to json");
    }
    arrow::FieldVector fields;
    for (const auto& field : type.fields()) fields.push_back(arrow_field(field.name, field.type, natives));
    return arrow::field(name, arrow::struct_(fields));
  }
  if (auto restored = native_type(type.native_name()); restored && natives == Natives::Restored) {
    return arrow::field(name, std::move(restored));
  }
  const Type stored = type.is_untyped() ? Kind::Text : type.having_lost(Lost::Nothing);
  return ok(arrow::ImportField(export_field({name, stored}).get()));
}

std::shared_ptr<arrow::Schema> arrow_schema(const Schema& schema, Natives natives) {
  arrow::FieldVector fields;
  for (const auto& field : schema) fields.push_back(arrow_field(field.name, field.type, natives));
  return arrow::schema(std::move(fields));
}

std::optional<std::string> misfit_in(const Column& column, Range rows, const arrow::DataType& stored) {
  const bool is_native = !column.type().native_name().empty() && stored.id() != arrow::Type::STRING;
  if (!is_native && !column.type().is_nested()) return std::nullopt;
  for (auto [row, end] = rows; row < end; ++row) {
    if (column.is_null(row)) continue;
    std::array<std::uint8_t, 32> value{};
    if (is_native && !parse_native(stored, column.get<Text>(row), value.data())) {
      return quote(column.get<Text>(row)) + " doesn't fit Parquet's " +
             std::string(column.type().native_name());
    }
    const Range inner = column.kind() == Kind::List ? column.range(row) : Range{row, row + 1};
    for (int i = 0; i < stored.num_fields(); ++i) {
      if (auto why = misfit_in(column.children()[i], inner, *stored.field(i)->type())) return why;
    }
  }
  return std::nullopt;
}

std::shared_ptr<arrow::ArrayData> restore(const std::shared_ptr<arrow::ArrayData>& plain,
                                          const std::shared_ptr<arrow::DataType>& stored) {
  if (plain->type->Equals(stored)) return plain;
  auto result = plain->Copy();
  result->type = stored;
  for (int i = 0; i < stored->num_fields(); ++i) {
    result->child_data[i] = restore(plain->child_data[i], stored->field(i)->type());
  }
  if (stored->num_fields() > 0) return result;

  const arrow::StringArray texts(plain);
  const std::int64_t width = stored->byte_width();
  std::shared_ptr<arrow::Buffer> values =
      ok(arrow::AllocateBuffer((plain->offset + plain->length) * width, arrow::system_memory_pool()));
  std::memset(values->mutable_data(), 0, values->size());
  for (std::int64_t row = 0; row < plain->length; ++row) {
    std::uint8_t* value = values->mutable_data() + (plain->offset + row) * width;
    if (texts.IsValid(row) && !parse_native(*stored, texts.GetView(row), value)) {
      throw bug(quote(texts.GetView(row)) + " was not rejected");
    }
  }
  result->buffers = {plain->buffers[0], std::move(values)};
  return result;
}

bool has_nested_nulls(const Column& column) {
  return column.type().is_nested() &&
         (column.may_have_nulls() || std::ranges::any_of(column.children(), has_nested_nulls));
}

}  // namespace

Chunk ArrowSchemas::encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const {
  Chunk encoded{chunk.rows, {}};
  for (const auto& column : chunk.columns) {
    add_weights(column, costs);
    encoded.columns.push_back(compact(column));
  }
  for (const auto& [row, why] : misfits(encoded)) bad.reject(row, why);
  return encoded;
}

ArrowSchemas::ArrowSchemas(const Schema& schema)
    : plain_(arrow_schema(schema, Natives::AsText)), stored_(arrow_schema(schema, Natives::Restored)) {
  for (int i = 0; i < stored_->num_fields(); ++i) {
    if (!stored_->field(i)->type()->Equals(plain_->field(i)->type())) restored_.push_back(i);
  }
}

std::vector<std::pair<std::size_t, Error>> ArrowSchemas::misfits(const Chunk& chunk) const {
  if (restored_.empty()) return {};
  std::vector<std::pair<std::size_t, Error>> found;
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    for (const int i : restored_) {
      const auto& field = *stored_->field(i);
      if (auto why = misfit_in(chunk[i], {row, row + 1}, *field.type())) {
        found.emplace_back(row, bad_row(std::move(*why)).in_column(field.name()));
        break;
      }
    }
  }
  return found;
}

std::shared_ptr<arrow::RecordBatch> ArrowSchemas::join(std::span<const Chunk> chunks,
                                                       arrow::MemoryPool& pool) const {
  std::int64_t rows = 0;
  for (const auto& chunk : chunks) rows += static_cast<std::int64_t>(chunk.rows);
  arrow::ArrayDataVector columns;
  for (int i = 0; i < plain_->num_fields(); ++i) {
    arrow::ArrayVector parts;
    for (const auto& chunk : chunks) {
      auto exported = export_column(chunk[i]);
      parts.push_back(ok(arrow::ImportArray(exported.get(), plain_->field(i)->type())));
    }
    const auto joined = ok(arrow::Concatenate(parts, &pool));
    columns.push_back(restore(joined->data(), stored_->field(i)->type()));
  }
  return arrow::RecordBatch::Make(stored_, rows, std::move(columns));
}

std::shared_ptr<arrow::Array> ArrowSchemas::array(std::size_t index, const Column& column) const {
  const int i = static_cast<int>(index);
  const auto plain = ok(arrow::ImportArray(export_column(column).get(), plain_->field(i)->type()));
  return arrow::MakeArray(restore(plain->data(), stored_->field(i)->type()));
}

Column compact(const Column& column) {
  if (column.layout().all_null || !has_nested_nulls(column)) return column;
  Builder out(column.type());
  for (std::size_t row = 0; row < column.size(); ++row) out.append_from(column, row);
  return out.finish();
}

}  // namespace weir::pq
