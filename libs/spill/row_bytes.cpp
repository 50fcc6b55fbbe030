#include "spill/row_bytes.hpp"

#include "spill/record.hpp"

namespace weir::spill {

// A value is a byte that says whether it is null; then its bytes, after their count if that varies.

void append_value_bytes(Buffer& out, const Column& column, std::size_t row) {
  const bool is_null = column.is_null(row);
  out.push(is_null);
  if (is_null) return;
  switch (column.kind()) {
    case Kind::Bool:
      return out.push(column.get<Bool>(row));
    case Kind::Date:
      return out.push(column.get<Date>(row));
    case Kind::Decimal:
      return out.push(column.get<Decimal>(row));
    case Kind::Float:
      return out.push(column.get<Float>(row));
    case Kind::Int:
    case Kind::Timestamp:
    case Kind::TimestampTz:
      return out.push(column.get<Int>(row));
    case Kind::List:
      out.push(static_cast<std::uint32_t>(column.range(row).size()));
      for (auto [i, end] = column.range(row); i < end; ++i) append_value_bytes(out, column.elements(), i);
      return;
    case Kind::Struct:
      for (const Column& field : column.children()) append_value_bytes(out, field, row);
      return;
    default:
      out.push(static_cast<std::uint32_t>(column.range(row).size()));
      return out.append(column.get<Binary>(row));
  }
}

void take_value_bytes(std::string_view& bytes, Builder& out) {
  if (take_number<bool>(bytes)) return out.append_null();
  switch (out.type().kind()) {
    case Kind::Bool:
      return out.append<Bool>(take_number<bool>(bytes));
    case Kind::Date:
      return out.append<Date>(take_number<std::int32_t>(bytes));
    case Kind::Decimal:
      return out.append<Decimal>(take_number<Int128>(bytes));
    case Kind::Float:
      return out.append<Float>(take_number<double>(bytes));
    case Kind::Int:
    case Kind::Timestamp:
    case Kind::TimestampTz:
      return out.append<Int>(take_number<std::int64_t>(bytes));
    case Kind::List:
      for (auto left = take_number<std::uint32_t>(bytes); left > 0; --left)
        take_value_bytes(bytes, out.elements());
      return out.end_list();
    case Kind::Struct:
      for (std::size_t field = 0; field < out.type().fields().size(); ++field)
        take_value_bytes(bytes, out.child(field));
      return out.end_struct();
    default: {
      const auto size = take_number<std::uint32_t>(bytes);
      out.append<Binary>({bytes.data(), size});
      bytes.remove_prefix(size);
    }
  }
}

RowLayout::RowLayout(Schema schema) : schema_(std::move(schema)) {
  for (std::size_t column = 0; column < schema_.size(); ++column) kept_.push_back(column);
}

RowLayout::RowLayout(Schema schema, const Needs& needs) : RowLayout(std::move(schema)) {
  std::erase_if(kept_, [&](std::size_t column) { return needs[column].use == Use::None; });
}

RowGatherer::RowGatherer(const RowLayout& layout) : layout_(layout) {
  for (const std::size_t column : layout.kept_) builders_.emplace_back(layout.schema_[column].type);
}

void RowGatherer::take(std::string_view& bytes) {
  for (Builder& builder : builders_) take_value_bytes(bytes, builder);
  ++rows_;
}

void RowGatherer::add_nulls() {
  for (Builder& builder : builders_) builder.append_null();
  ++rows_;
}

Chunk RowGatherer::finish() {
  Chunk chunk{std::exchange(rows_, 0), {}};
  for (const Field& field : layout_.schema_) chunk.columns.push_back(Column::nulls(field.type, chunk.rows));
  for (std::size_t i = 0; i < builders_.size(); ++i) chunk.columns[layout_.kept_[i]] = builders_[i].finish();
  return chunk;
}

}  // namespace weir::spill
