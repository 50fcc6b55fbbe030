// Columns and chunks: immutable, shared, and laid out as Arrow lays them out.
#pragma once

#include <array>
#include <climits>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>
#include <weir/buffer.hpp>
#include <weir/detail/access.hpp>
#include <weir/type.hpp>

namespace weir {

/// The rows of a column, or of a list's elements, from `begin` up to `end`.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t size() const { return end - begin; }
};

/// The values of one column of a chunk. Copying or slicing one copies no value.
class Column {
 public:
  /// Arrow's layout, for code that wraps memory of its own. One difference: a struct's children start at the
  /// struct's first row, whatever its offset.
  struct Layout {
    Type type;
    std::size_t size = 0;
    std::size_t offset = 0;                  // Rows to skip in `validity` and `values`.
    const std::uint8_t* validity = nullptr;  // Null where no value is.
    const void* values = nullptr;            // Bits, numbers, or the offsets of text and lists.
    const char* bytes = nullptr;
    bool all_null = false;  // Known to be; such a column costs nothing to gather.
    std::vector<Column> children;
    std::shared_ptr<const void> owner;
  };

  Column() = default;
  explicit Column(Layout layout) : at_(std::move(layout)) {}

  /// Takes over buffers in Arrow's layout. An empty `validity` means that no value is null.
  Column(Type type, std::size_t size, Buffer validity, Buffer values, Buffer bytes = {},
         std::vector<Column> children = {});

  // NOLINTBEGIN(modernize-use-equals-default): GCC can't keep a defaulted function apart.
  WEIR_APART Column(const Column& other) : at_(other.at_) {}
  WEIR_APART ~Column() {}
  // NOLINTEND(modernize-use-equals-default)
  Column(Column&&) = default;
  Column& operator=(const Column&) = default;
  Column& operator=(Column&&) = default;

  static Column nulls(const Type& type, std::size_t size);

  const Type& type() const { return at_.type; }
  Kind kind() const { return at_.type.kind(); }
  std::size_t size() const { return at_.size; }
  const Layout& layout() const { return at_; }

  bool may_have_nulls() const { return at_.validity != nullptr; }
  bool is_null(std::size_t row) const { return at_.validity && !get_bit(at_.validity, at_.offset + row); }

  /// The value of a row, which is arbitrary where the row is null. `T` must be laid out as the column is.
  template <class T>
  typename T::Value get(std::size_t row) const {
    using Value = typename T::Value;
    detail::check_access<T>(at_.type, "read");
    if constexpr (std::is_same_v<Value, bool>) {
      return get_bit(static_cast<const std::uint8_t*>(at_.values), at_.offset + row);
    } else if constexpr (std::is_same_v<Value, std::string_view>) {
      const Range bytes = range(row);
      return {at_.bytes + bytes.begin, bytes.size()};
    } else {
      Value value;  // Copied, since Arrow doesn't align a decimal as C++ does.
      std::memcpy(&value, static_cast<const char*>(at_.values) + (at_.offset + row) * sizeof value,
                  sizeof value);
      return value;
    }
  }

  /// All the values of an int, float, date or timestamp column.
  template <class T>
    requires(std::is_arithmetic_v<typename T::Value> && sizeof(typename T::Value) >= 4 &&
             sizeof(typename T::Value) <= 8)
  std::span<const typename T::Value> values() const {
    detail::check_access<T>(at_.type, "read");
    return {static_cast<const typename T::Value*>(at_.values) + at_.offset, at_.size};
  }

  /// For text, binary, json and lists: size() + 1 positions in the bytes, or in elements().
  const std::int32_t* offsets() const { return static_cast<const std::int32_t*>(at_.values) + at_.offset; }
  Range range(std::size_t row) const { return range(row, row + 1); }
  Range range(std::size_t begin, std::size_t end) const {
    return {static_cast<std::size_t>(offsets()[begin]), static_cast<std::size_t>(offsets()[end])};
  }
  /// The bytes of all the rows of a text, binary or json column, end to end.
  std::string_view all_bytes() const {
    const Range bytes = range(0, size());
    return {at_.bytes + bytes.begin, bytes.size()};
  }

  /// A list's elements, which range() indexes.
  const Column& elements() const { return at_.children.front(); }
  /// A struct's fields as stored: arbitrary where the struct is null.
  const std::vector<Column>& children() const { return at_.children; }
  /// A struct's field, null where the struct is.
  Column field(std::size_t index) const;

  Column slice(std::size_t begin, std::size_t count) const;

  /// This column with a null wherever `is_null(row)` holds, too.
  template <class Test>
  Column with_nulls(Test is_null) const;

 private:
  Layout at_;
};

/// The rows that travel between two steps at once.
struct Chunk {
  std::size_t rows = 0;
  std::vector<Column> columns;

  const Column& operator[](std::size_t index) const { return columns[index]; }

  WEIR_APART Chunk slice(std::size_t begin, std::size_t count) const {
    Chunk part{count, {}};
    part.columns.reserve(columns.size());
    for (const auto& column : columns) part.columns.push_back(column.slice(begin, count));
    return part;
  }
};

/// The size of an entry of a column's `values`; 0 for bits and for a struct.
inline std::size_t value_width(Kind kind) {
  switch (kind) {
    case Kind::Bool:
    case Kind::Struct:
      return 0;
    case Kind::Int:
    case Kind::Float:
    case Kind::Timestamp:
    case Kind::TimestampTz:
      return 8;
    case Kind::Decimal:
      return 16;
    default:
      return 4;
  }
}

/// `position` as an entry of a column's offsets.
inline std::int32_t to_offset(std::size_t position) {
  if (position > INT32_MAX) throw failure("one column of one chunk holds more than 2 GiB");
  return static_cast<std::int32_t>(position);
}

/// The bytes of the text and binary values among `rows`, plus 8 for each other value.
inline std::size_t weight(const Column& column, Range rows) {
  if (column.type().has_bytes()) return column.range(rows.begin, rows.end).size();
  if (column.kind() == Kind::List) return weight(column.elements(), column.range(rows.begin, rows.end));
  if (column.kind() != Kind::Struct) return 8 * rows.size();
  std::size_t sum = 0;
  for (const auto& child : column.children()) sum += weight(child, rows);
  return sum;
}

WEIR_APART std::size_t weight(const Chunk& chunk) {
  std::size_t sum = 0;
  for (const auto& column : chunk.columns) sum += weight(column, {0, chunk.rows});
  return sum;
}

/// Adds each row's weight to `costs`. A null text, binary or nested value weighs nothing. This is what a row
/// costs in a database.
WEIR_APART void add_weights(const Column& column, std::span<std::uint64_t> costs) {
  if (column.type().has_bytes() && !column.may_have_nulls()) {
    for (std::size_t row = 0; row < costs.size(); ++row) costs[row] += column.range(row).size();
  } else if (column.type().has_bytes() || column.type().is_nested()) {
    for (std::size_t row = 0; row < costs.size(); ++row) {
      if (!column.is_null(row)) costs[row] += weight(column, {row, row + 1});
    }
  } else {
    for (auto& cost : costs) cost += 8;
  }
}

WEIR_APART Column::Column(Type type, std::size_t size, Buffer validity, Buffer values, Buffer bytes,
                          std::vector<Column> children) {
  // Arrow wants these pointers set, even with nothing behind them.
  if (type.kind() != Kind::Struct && !values.data()) values.resize(0);
  if (type.has_bytes() && !bytes.data()) bytes.resize(0);
  at_.type = std::move(type);
  at_.size = size;
  at_.validity = validity.empty() ? nullptr : validity.as<std::uint8_t>();
  at_.values = values.data();
  at_.bytes = bytes.data();
  at_.children = std::move(children);
  at_.owner = std::make_shared<std::array<Buffer, 3>>(
      std::array<Buffer, 3>{std::move(validity), std::move(values), std::move(bytes)});
}

WEIR_APART Column Column::nulls(const Type& type, std::size_t size) {
  // Zeros serve as the validity, the values and the offsets alike. These are never written to.
  alignas(64) static std::array<char, std::size_t{1} << 20> shared_zeros;
  Layout layout;
  const char* zeros = shared_zeros.data();
  if (const std::size_t needed = (size + 1) * sizeof(Int128); needed > shared_zeros.size()) {
    auto own = std::make_shared<Buffer>();
    own->resize(needed, 0);
    zeros = own->data();
    layout.owner = std::move(own);
  }
  layout.type = type;
  layout.size = size;
  layout.validity = reinterpret_cast<const std::uint8_t*>(zeros);
  layout.values = layout.bytes = zeros;
  layout.all_null = true;
  for (const auto& field : type.fields()) {
    layout.children.push_back(nulls(field.type, type.kind() == Kind::List ? 0 : size));
  }
  return Column(std::move(layout));
}

WEIR_APART Column Column::slice(std::size_t begin, std::size_t count) const {
  Column part = *this;
  part.at_.offset += begin;
  part.at_.size = count;
  if (kind() == Kind::Struct) {
    for (auto& child : part.at_.children) child = child.slice(begin, count);
  }
  return part;
}

template <class Test>
Column Column::with_nulls(Test is_null) const {
  if (at_.all_null || at_.size == 0) return *this;
  Column result = *this;
  // Skipping whole bytes of the old bitmap keeps the new one as short as the slice.
  const std::size_t lead = at_.offset % 8;
  const std::size_t skipped = at_.offset - lead;
  if (kind() != Kind::Struct) {
    const std::size_t bytes = kind() == Kind::Bool ? skipped / 8 : skipped * value_width(kind());
    result.at_.values = static_cast<const char*>(at_.values) + bytes;
  }
  Buffer validity = make_bitmap(lead + at_.size, [&](std::size_t i) {
    return i >= lead && !this->is_null(i - lead) && !is_null(i - lead);
  });
  result.at_.offset = lead;
  result.at_.validity = validity.as<std::uint8_t>();
  result.at_.owner =
      std::make_shared<std::pair<Buffer, std::shared_ptr<const void>>>(std::move(validity), at_.owner);
  return result;
}

WEIR_APART Column Column::field(std::size_t index) const {
  const Column& child = at_.children[index];
  return may_have_nulls() ? child.with_nulls([this](std::size_t row) { return is_null(row); }) : child;
}

}  // namespace weir
