#include "parquet/input.hpp"

#include <fmt/core.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/statistics.h>

#include "parquet/from_arrow.hpp"
#include "parquet/status.hpp"
#include "text/time_text.hpp"

namespace weir::pq {
namespace {

using parquet::arrow::SchemaField;

Use highest_use(const Need& need) {
  Use use = need.use;
  for (const auto& child : need.children) use = std::max(use, highest_use(child));
  return use;
}

/// The needs of a file's fields, given those of the fields of the same names in the merged schema, and the
/// use of what holds them.
Needs own_needs(std::span<const Field> own, std::span<const Field> merged, const Needs& needs, Use outer) {
  const auto places = match_fields(own, merged);
  Needs result = needs_of(own, Use::None);
  for (std::size_t i = 0; i < own.size(); ++i) {
    const auto place = places[i];
    if (!place) {
      result[i].raise(outer);  // A declared struct lacks it, so a value there is a bad row.
    } else if (own[i].type.kind() == merged[*place].type.kind()) {
      const Need& need = needs[*place];
      result[i] = {need.use,
                   own_needs(own[i].type.fields(), merged[*place].type.fields(), need.children, need.use)};
    } else {
      result[i].raise(highest_use(needs[*place]));
    }
  }
  return result;
}

bool has_only_nulls(const SchemaField& leaf, const parquet::FileMetaData& file) {
  if (!leaf.field->nullable()) return false;
  for (int group = 0; group < file.num_row_groups(); ++group) {
    const auto column = file.RowGroup(group)->ColumnChunk(leaf.column_index);
    if (column->num_values() == 0) continue;
    const auto counts = column->encoded_statistics();
    if (!counts || !counts->has_null_count || counts->null_count != column->num_values()) return false;
  }
  return true;
}

Type valued_type(const Type& type, const SchemaField& field, const parquet::FileMetaData& file) {
  if (file.num_rows() == 0) return Type::untyped();
  if (field.is_leaf()) return has_only_nulls(field, file) ? Type::untyped() : type;
  Schema parts(type.fields().begin(), type.fields().end());
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i].type = valued_type(parts[i].type, field.children[i], file);
  return type.kind() == Kind::List ? Type::list(parts.front().type) : Type::structure(std::move(parts));
}

bool has_int96(const parquet::SchemaDescriptor& file) {
  for (int leaf = 0; leaf < file.num_columns(); ++leaf) {
    if (file.Column(leaf)->physical_type() == parquet::Type::INT96) return true;
  }
  return false;
}

void add_leaves(const SchemaField& field, Need& need, std::vector<int>& leaves) {
  if (need.use == Use::None) return;
  if (field.is_leaf()) {
    leaves.push_back(field.column_index);
    return;
  }
  if (need.children.empty()) {
    need.use = Use::None;
    return;
  }
  // Arrow can't read these in part.
  const auto id = field.field->type()->id();
  if (id == arrow::Type::MAP || id == arrow::Type::EXTENSION) need.raise(Use::Shown);
  // Parquet keeps the nulls and lengths of a nested value in its leaves.
  if (std::ranges::all_of(need.children, [](const Need& child) { return child.use == Use::None; })) {
    need.children.front().use = Use::Shown;
  }
  for (std::size_t i = 0; i < field.children.size(); ++i)
    add_leaves(field.children[i], need.children[i], leaves);
}

void note_int96(const parquet::Int96& value, InputParquet::Int96Range& range) {
  constexpr std::int64_t julian_1970 = 2'440'588;
  std::int64_t time = 0;
  std::memcpy(&time, value.value.data(), sizeof time);
  const auto day = static_cast<std::int32_t>(value.value[2]);
  const Int128 nanos = Int128{day - julian_1970} * micros_per_day * 1000 + time;
  // Arrow would make some other time of these, without a word.
  if (day < 0 || time < 0 || nanos / 1000 > INT64_MAX) {
    throw failure(fmt::format("an INT96 timestamp is out of range: Julian day {}, nanosecond {}", day, time));
  }
  range.has_nanos = range.has_nanos || time % 1000 != 0;
  range.too_far_for_nanos = range.too_far_for_nanos || nanos < INT64_MIN || nanos > INT64_MAX;
}

void scan_column(parquet::Int96Reader& column, InputParquet::Int96Range& range) {
  constexpr std::int64_t step = 4096;
  std::vector<parquet::Int96> values(step);
  std::vector<std::int16_t> definitions(step);
  std::vector<std::int16_t> repetitions(step);
  while (true) {
    std::int64_t count = 0;
    const auto levels = column.ReadBatch(step, definitions.data(), repetitions.data(), values.data(), &count);
    if (levels <= 0) return;
    for (const auto& value : std::span(values).first(count)) note_int96(value, range);
  }
}

}  // namespace

InputParquet::InputParquet(std::shared_ptr<InputStream> stream, std::string path,
                           arrow::TimeUnit::type int96_unit)
    : stream_(std::move(stream)), path_(std::move(path)), int96_unit_(int96_unit) {
  guard([&] {
    outline_ = reader(1);
    metadata_ = outline_->parquet_reader()->metadata();
    schema_ = schema_of(outline_->manifest());
    if (const auto& marks = metadata_->key_value_metadata())
      calendar_ = {*marks, has_int96(*metadata_->schema())};
    for (int group = 0; group < row_groups(); ++group) {
      if (rows_in(group) < 0) throw std::runtime_error("a row group has a negative size");
    }
  });
}

Schema InputParquet::valued_schema() const {
  Schema valued = schema_;
  const auto& fields = outline_->manifest().schema_fields;
  guard([&] {
    for (std::size_t i = 0; i < valued.size(); ++i)
      valued[i].type = valued_type(valued[i].type, fields[i], *metadata_);
  });
  return valued;
}

int InputParquet::row_groups() const { return metadata_->num_row_groups(); }
std::int64_t InputParquet::rows_in(int row_group) const { return metadata_->RowGroup(row_group)->num_rows(); }

Selection InputParquet::select(const Schema& merged, const Needs& needs) const {
  Selection selection{own_needs(schema_, merged, needs, Use::None), {}};
  const auto& fields = outline_->manifest().schema_fields;
  for (std::size_t i = 0; i < fields.size(); ++i) add_leaves(fields[i], selection.needs[i], selection.leaves);
  return selection;
}

std::unique_ptr<parquet::arrow::FileReader> InputParquet::reader(std::size_t leaves) const {
  constexpr std::size_t all_buffers = std::size_t{4} << 20;
  parquet::ReaderProperties pages(arrow::system_memory_pool());
  pages.enable_buffered_stream();
  pages.set_buffer_size(
      std::clamp<std::int64_t>(static_cast<std::int64_t>(all_buffers / (leaves + 1)), 1 << 10, 1 << 16));
  pages.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties arrays(/*use_threads=*/false);
  arrays.set_pre_buffer(false);
  arrays.set_arrow_extensions_enabled(true);
  arrays.set_coerce_int96_timestamp_unit(int96_unit_);
  return ok(parquet::arrow::FileReader::Make(
      arrow::system_memory_pool(), parquet::ParquetFileReader::Open(stream_, pages, metadata_), arrays));
}

void InputParquet::expect(int row_group, std::span<const int> leaves) const {
  guard([&] {
    const auto group = metadata_->RowGroup(row_group);
    // Neighbours go in one request.
    std::int64_t begin = 0;
    std::int64_t size = 0;
    for (const int leaf : leaves) {
      const auto column = group->ColumnChunk(leaf);
      const bool starts_with_dictionary =
          column->has_dictionary_page() && column->dictionary_page_offset() > 0;
      const std::int64_t start =
          starts_with_dictionary ? column->dictionary_page_offset() : column->data_page_offset();
      if (start < 0 || start > stream_->length()) continue;
      if (start != begin + size) {
        stream_->expect(begin, size);
        begin = start;
        size = 0;
      }
      size += std::clamp<std::int64_t>(column->total_compressed_size(), 0, stream_->length());
    }
    stream_->expect(begin, size);
  });
}

InputParquet::Int96Range InputParquet::scan_int96(Services services) const {
  Int96Range range;
  guard([&] {
    for (int leaf = 0; leaf < metadata_->num_columns(); ++leaf) {
      if (metadata_->schema()->Column(leaf)->physical_type() != parquet::Type::INT96) continue;
      const auto file = reader(1);
      for (int group = 0; group < row_groups(); ++group) {
        services.stop_if_cancelled();
        expect(group, std::array{leaf});
        const auto column = file->parquet_reader()->RowGroup(group)->Column(leaf);
        scan_column(static_cast<parquet::Int96Reader&>(*column), range);
      }
    }
  });
  return range;
}

void InputParquet::explain() const {
  stream_->failure().rethrow_if_any();
  explain_damage("Parquet", path_);
}

}  // namespace weir::pq
