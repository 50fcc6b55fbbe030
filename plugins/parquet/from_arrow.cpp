#include "parquet/from_arrow.hpp"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/util/float16.h>
#include <arrow/util/key_value_metadata.h>
#include <fmt/core.h>

#include <unordered_map>
#include <weir/arrow.hpp>
#include <weir/builder.hpp>
#include <weir/take.hpp>

#include "chunks/unique_names.hpp"
#include "json/json_value.hpp"
#include "parquet/native_types.hpp"
#include "text/number_text.hpp"

namespace weir::pq {
namespace {

using Id = arrow::Type;
using parquet::arrow::SchemaField;

template <class T, class From>
const T& as(const From& object) {
  return static_cast<const T&>(object);
}

Type scalar_type(const arrow::DataType& type) {
  if (std::string name = native_name(type); !name.empty()) return Type::native(std::move(name));
  const Id::type id = type.id();
  if (id == Id::DICTIONARY) return scalar_type(*as<arrow::DictionaryType>(type).value_type());
  if (id == Id::EXTENSION) {
    const auto& extension = as<arrow::ExtensionType>(type);
    return extension.extension_name() == "arrow.json" ? Kind::Json : scalar_type(*extension.storage_type());
  }
  if (id == Id::NA) return Type::untyped();
  if (id == Id::BOOL) return Kind::Bool;
  if (id == Id::UINT64) return Type::decimal(20, 0);
  if (id == Id::DATE32 || id == Id::DATE64) return Kind::Date;
  if (id == Id::TIMESTAMP) {
    return as<arrow::TimestampType>(type).timezone().empty() ? Kind::Timestamp : Kind::TimestampTz;
  }
  if (arrow::is_integer(id)) return Kind::Int;
  if (arrow::is_floating(id)) return Kind::Float;
  if (arrow::is_decimal(id) && as<arrow::DecimalType>(type).scale() >= 0) {
    return Type::decimal(as<arrow::DecimalType>(type).precision(), as<arrow::DecimalType>(type).scale());
  }
  if (arrow::is_string(id) || id == Id::STRING_VIEW) return Kind::Text;
  if (arrow::is_binary(id) || id == Id::BINARY_VIEW || id == Id::FIXED_SIZE_BINARY) return Kind::Binary;
  throw std::runtime_error("it has a column of the unknown type " + type.ToString());
}

Type scalar_type(const arrow::Field& field) {
  Type type = scalar_type(*field.type());
  if (const auto& metadata = field.metadata(); metadata && type.kind() == Kind::Text) {
    if (const auto name = metadata->Get(WEIR_KEY_NATIVE_TYPE); name.ok()) return Type::native(*name);
  }
  return type;
}

const std::string& name_of(const arrow::Field& field) {
  const std::string& name = field.name();
  if (utf8_prefix(name) != name.size() || name.find('\0') != std::string::npos) {
    throw std::runtime_error("the name " + quote(name) + " is not UTF-8, or holds a NUL");
  }
  return name;
}

/// Without a dictionary or an extension around it.
const arrow::DataType& plain(const arrow::DataType& type) {
  if (type.id() == Id::DICTIONARY) return plain(*as<arrow::DictionaryType>(type).value_type());
  return type.id() == Id::EXTENSION ? plain(*as<arrow::ExtensionType>(type).storage_type()) : type;
}

Schema fields_of(const arrow::FieldVector& fields) {
  Schema schema;
  for (const auto& field : fields) {
    const arrow::DataType& type = plain(*field->type());
    if (type.id() == Id::STRUCT) {
      schema.push_back({name_of(*field), Type::structure(fields_of(type.fields()))});
    } else if (arrow::is_list_like(type.id()) || arrow::is_list_view(type.id())) {
      schema.push_back({name_of(*field), Type::list(fields_of(type.fields()).at(0).type)});
    } else {
      schema.push_back({name_of(*field), scalar_type(*field)});
    }
  }
  rename_repeats(schema);
  return schema;
}

Type leaf_type(const SchemaField& leaf, const parquet::SchemaDescriptor& file) {
  const auto& logical = *file.Column(leaf.column_index)->logical_type();
  if (logical.is_interval()) return Type::native("interval");
  if (logical.is_enum()) return Kind::Text;
  return scalar_type(*leaf.field);
}

Schema fields_of(const std::vector<SchemaField>& fields, const parquet::SchemaDescriptor& file) {
  Schema schema;
  for (const auto& field : fields) {
    const std::string& name = name_of(*field.field);
    if (field.is_leaf()) {
      schema.push_back({name, leaf_type(field, file)});
      continue;
    }
    Schema children = fields_of(field.children, file);
    const bool is_struct = field.field->type()->storage_id() == Id::STRUCT;
    schema.push_back(
        {name, is_struct ? Type::structure(std::move(children)) : Type::list(children.at(0).type)});
  }
  rename_repeats(schema);
  return schema;
}

Buffer validity_of(const arrow::Array& array) {
  if (array.null_count() == 0) return {};
  return make_bitmap(array.length(), [&](std::int64_t row) { return array.IsValid(row); });
}

Column share(const arrow::Array& array, const Type& type) {
  const auto& data = *array.data();
  Column::Layout layout;
  layout.type = type;
  layout.size = data.length;
  layout.offset = data.offset;
  layout.validity = array.null_count() == 0 ? nullptr : array.null_bitmap_data();
  layout.values = data.buffers[1]->data();
  if (type.has_bytes()) {
    layout.bytes = data.buffers[2] && data.buffers[2]->size() > 0 ? data.buffers[2]->data_as<char>() : "";
  }
  layout.owner = array.data();
  return Column(std::move(layout));
}

template <class From, class To, class Change = std::identity>
Column widen(const arrow::Array& array, const Type& type, Change change = {}) {
  Buffer values(array.length() * sizeof(To));
  const From* in = array.data()->GetValues<From>(1);
  std::transform(in, in + array.length(), values.as<To>(), [&](From value) { return To{change(value)}; });
  return {type, static_cast<std::size_t>(array.length()), validity_of(array), std::move(values)};
}

const std::uint8_t* fixed_value(const arrow::Array& array, std::int64_t row) {
  return array.data()->buffers[1]->data() + (array.offset() + row) * array.type()->byte_width();
}

std::string_view bytes_at(const arrow::Array& array, std::int64_t row) {
  const Id::type id = array.type_id();
  if (id == Id::FIXED_SIZE_BINARY) return as<arrow::FixedSizeBinaryArray>(array).GetView(row);
  if (arrow::is_binary_view_like(id)) return as<arrow::BinaryViewArray>(array).GetView(row);
  if (arrow::is_large_binary_like(id)) return as<arrow::LargeBinaryArray>(array).GetView(row);
  return as<arrow::BinaryArray>(array).GetView(row);
}

Range elements_at(const arrow::Array& array, std::int64_t row) {
  const auto range = [row](const auto& list) {
    const auto begin = static_cast<std::size_t>(list.value_offset(row));
    return Range{begin, begin + list.value_length(row)};
  };
  switch (array.type_id()) {
    case Id::LARGE_LIST:
      return range(as<arrow::LargeListArray>(array));
    case Id::FIXED_SIZE_LIST:
      return range(as<arrow::FixedSizeListArray>(array));
    case Id::LIST_VIEW:
      return range(as<arrow::ListViewArray>(array));
    case Id::LARGE_LIST_VIEW:
      return range(as<arrow::LargeListViewArray>(array));
    default:
      return range(as<arrow::ListArray>(array));
  }
}

/// Why a value doesn't fit, or nothing.
using Objection = std::optional<std::string>;

Objection append_bytes(Builder& out, std::string_view bytes) {
  const Kind kind = out.type().kind();
  if (kind != Kind::Binary && utf8_prefix(bytes) != bytes.size()) return quote(bytes) + " is not UTF-8";
  if (kind != Kind::Json || bytes == "null") {  // JSON's null is a value here.
    out.append<Binary>(bytes);
  } else if (const auto error = append_json(out, bytes)) {
    return error->message;
  }
  return std::nullopt;
}

Objection append_decimal(Builder& out, const std::uint8_t* bytes, std::size_t width) {
  const std::uint8_t sign = bytes[width - 1] >= 0x80 ? 0xFF : 0;
  Int128 digits = sign == 0 ? 0 : -1;
  const std::size_t kept = std::min(width, sizeof digits);
  std::memcpy(&digits, bytes, kept);
  const Int128 limit = power_of_ten(out.type().precision());
  const auto is_sign = [&](std::uint8_t byte) { return byte == sign; };
  const bool fits_128_bits = (digits < 0) == (sign != 0) && std::all_of(bytes + kept, bytes + width, is_sign);
  if (!fits_128_bits || digits >= limit || digits <= -limit) {
    return "a number has more digits than its type, " + out.type().to_string();
  }
  out.append<Decimal>(digits);
  return std::nullopt;
}

/// For a timestamp in seconds or milliseconds.
Objection append_coarse_time(Builder& out, const arrow::TimestampArray& times, std::int64_t row) {
  const bool is_seconds = as<arrow::TimestampType>(*times.type()).unit() == arrow::TimeUnit::SECOND;
  std::int64_t micros = 0;
  if (__builtin_mul_overflow(times.Value(row), is_seconds ? 1'000'000 : 1000, &micros)) {
    return fmt::format("{} {} from 1970 is beyond the range of a timestamp", times.Value(row),
                       is_seconds ? "s" : "ms");
  }
  out.append<Timestamp>(micros);
  return std::nullopt;
}

Objection append_day(Builder& out, std::int64_t millis) {
  constexpr std::int64_t millis_per_day = 86'400'000;
  const std::int64_t days = millis / millis_per_day;
  if (millis % millis_per_day != 0 || !std::in_range<std::int32_t>(days))
    return fmt::format("{} ms from 1970 is not a date", millis);
  out.append<Date>(static_cast<std::int32_t>(days));
  return std::nullopt;
}

/// The slow way, for whatever can't be shared or widened unchecked.
Objection append_value(Builder& out, const arrow::Array& array, std::int64_t row) {
  const Type& type = out.type();
  if (type.kind() == Kind::Decimal)
    return append_decimal(out, fixed_value(array, row), array.type()->byte_width());
  if (array.type_id() == Id::DATE64) return append_day(out, as<arrow::Date64Array>(array).Value(row));
  if (!type.has_bytes()) return append_coarse_time(out, as<arrow::TimestampArray>(array), row);
  if (type.native_name().empty() || !arrow::is_fixed_width(array.type_id())) {
    return append_bytes(out, bytes_at(array, row));
  }
  spell_native(*array.type(), fixed_value(array, row), out.bytes());
  out.end_bytes();
  return std::nullopt;
}

Column value_by_value(const arrow::Array& array, const Type& type, Use use, std::vector<Misfit>& misfits) {
  Builder out(type);
  for (std::int64_t row = 0; row < array.length(); ++row) {
    if (array.IsNull(row)) {
      out.append_null();
    } else if (auto why = append_value(out, array, row)) {
      out.append_null();
      if (use == Use::Used) misfits.push_back({static_cast<std::uint32_t>(row), std::move(*why)});
    }
  }
  return out.finish();
}

/// Gathers `values` by `indices`, and blames `owner(i)` where the i-th gathered value is a misfit.
template <class Owner>
Column gather(const arrow::Array& values, Rows indices, const Type& type, Manner manner,
              std::vector<Misfit>& misfits, Owner owner) {
  std::vector<Misfit> inner;
  const Column all = from_arrow(values, type, manner, inner);
  if (!inner.empty()) {
    std::unordered_map<std::uint32_t, const std::string*> reasons;
    for (const auto& misfit : inner) reasons.emplace(misfit.row, &misfit.why);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const auto found = reasons.find(indices[i]);
      if (found != reasons.end()) misfits.push_back({static_cast<std::uint32_t>(owner(i)), *found->second});
    }
  }
  return take(all, indices);
}

Column from_dictionary(const arrow::DictionaryArray& array, const Type& type, Manner manner,
                       std::vector<Misfit>& misfits) {
  std::vector<std::uint32_t> indices(array.length(), no_row);
  const auto& values = *array.dictionary();
  for (std::int64_t row = 0; row < array.length(); ++row) {
    if (array.IsNull(row)) continue;
    const std::int64_t index = array.GetValueIndex(row);
    if (index < 0 || index >= values.length())
      throw std::runtime_error("an index lies outside its dictionary");
    indices[row] = static_cast<std::uint32_t>(index);
  }
  return gather(values, indices, type, manner, misfits, std::identity());
}

Column from_list(const arrow::Array& array, const Type& type, Manner manner, std::vector<Misfit>& misfits) {
  std::vector<std::uint32_t> indices;
  Buffer offsets;
  offsets.push(to_offset(0));
  for (std::int64_t row = 0; row < array.length(); ++row) {
    const Range range = array.IsNull(row) ? Range{} : elements_at(array, row);
    for (std::size_t i = range.begin; i < range.end; ++i) indices.push_back(to_offset(i));
    offsets.push(to_offset(indices.size()));
  }
  const std::span ends(offsets.as<std::int32_t>() + 1, array.length());
  const auto row_of = [&](std::size_t i) {
    return std::ranges::upper_bound(ends, to_offset(i)) - ends.begin();
  };
  // The rows may be a small slice of a large batch.
  const auto [least, greatest] =
      indices.empty() ? std::ranges::minmax_result<std::uint32_t>() : std::ranges::minmax(indices);
  const auto values = arrow::MakeArray(array.data()->child_data.front())
                          ->Slice(least, indices.empty() ? 0 : greatest - least + 1);
  for (std::uint32_t& index : indices) index -= least;
  Column elements = gather(*values, indices, type.element(), manner.of_part(0), misfits, row_of);
  return {type, ends.size(), validity_of(array), std::move(offsets), {}, {std::move(elements)}};
}

Column from_struct(const arrow::StructArray& array, const Type& type, Manner manner,
                   std::vector<Misfit>& misfits) {
  const auto size = static_cast<std::size_t>(array.length());
  std::vector<Column> children;
  int next = 0;
  for (std::size_t i = 0; i < manner.need.children.size(); ++i) {
    const Type& child = type.fields()[i].type;
    if (manner.need.children[i].use == Use::None) {
      children.push_back(Column::nulls(child, size));
    } else {
      children.push_back(from_arrow(*array.field(next), child, manner.of_part(i), misfits));
      ++next;
    }
  }
  return {type, size, validity_of(array), {}, {}, std::move(children)};
}

std::optional<Column> widen_numbers(const arrow::Array& array, const Type& type) {
  switch (array.type_id()) {
    case Id::INT8:
      return widen<std::int8_t, std::int64_t>(array, type);
    case Id::INT16:
      return widen<std::int16_t, std::int64_t>(array, type);
    case Id::INT32:
      return widen<std::int32_t, std::int64_t>(array, type);
    case Id::UINT8:
      return widen<std::uint8_t, std::int64_t>(array, type);
    case Id::UINT16:
      return widen<std::uint16_t, std::int64_t>(array, type);
    case Id::UINT32:
      return widen<std::uint32_t, std::int64_t>(array, type);
    case Id::UINT64:
      return widen<std::uint64_t, Int128>(array, type);
    case Id::FLOAT:
      return widen<float, double>(array, type);
    case Id::HALF_FLOAT:
      return widen<std::uint16_t, double>(
          array, type, [](std::uint16_t bits) { return arrow::util::Float16::FromBits(bits).ToDouble(); });
    default:
      return std::nullopt;
  }
}

bool can_share(const arrow::Array& array, const Type& type) {
  switch (array.type_id()) {
    case Id::BOOL:
    case Id::INT64:
    case Id::DOUBLE:
    case Id::DATE32:
      return true;
    case Id::TIMESTAMP:
      return as<arrow::TimestampType>(*array.type()).unit() == arrow::TimeUnit::MICRO;
    case Id::BINARY:
      return type.kind() == Kind::Binary;
    case Id::STRING:
    case Id::DECIMAL128:
      return type.kind() != Kind::Json && array.ValidateFull().ok();
    default:
      return false;
  }
}

Column from_scalars(const arrow::Array& array, const Type& type, Use use, std::vector<Misfit>& misfits) {
  if (can_share(array, type)) return share(array, type);
  if (auto wide = widen_numbers(array, type)) return std::move(*wide);
  return value_by_value(array, type, use, misfits);
}

}  // namespace

Schema schema_of(const parquet::arrow::SchemaManifest& manifest) {
  return fields_of(manifest.schema_fields, *manifest.descr);
}

Schema schema_of(const arrow::Schema& schema) { return fields_of(schema.fields()); }

Column from_arrow(const arrow::Array& array, const Type& type, Manner manner, std::vector<Misfit>& misfits) {
  if (array.null_count() == array.length()) return Column::nulls(type, array.length());
  if (type.is_untyped())
    throw std::runtime_error("a column has values, where its statistics count only nulls");
  if (array.type_id() == Id::EXTENSION) {
    return from_arrow(*as<arrow::ExtensionArray>(array).storage(), type, manner, misfits);
  }
  if (array.type_id() == Id::DICTIONARY)
    return from_dictionary(as<arrow::DictionaryArray>(array), type, manner, misfits);
  if (type.kind() == Kind::Struct) return from_struct(as<arrow::StructArray>(array), type, manner, misfits);
  if (type.kind() == Kind::List) return from_list(array, type, manner, misfits);
  if ((array.type_id() == Id::DATE32 || array.type_id() == Id::DATE64) && type.kind() == Kind::Timestamp) {
    return convert(from_arrow(array, Kind::Date, manner, misfits), type, misfits);
  }
  std::vector<Misfit> unused;
  return manner.calendar.corrected(from_scalars(array, type, manner.need.use, misfits),
                                   manner.need.use == Use::Used ? misfits : unused);
}

}  // namespace weir::pq
