// Gathering rows by index, a column at a time.
#pragma once

#include <weir/column.hpp>

namespace weir {

/// Indices of rows within a chunk.
using Rows = std::span<const std::uint32_t>;

/// As an index for take(): a null.
inline constexpr std::uint32_t no_row = UINT32_MAX;

Column take(const Column& column, Rows rows);

namespace detail {

template <class T>
Buffer take_values(const Column& column, Rows rows) {
  using Value = typename T::Value;
  Buffer values(rows.size() * sizeof(Value));
  auto* out = values.as<Value>();
  const char* in = static_cast<const char*>(column.layout().values) + column.layout().offset * sizeof(Value);
  for (const std::size_t row : rows)
    std::memcpy(out++, in + (row == no_row ? 0 : row) * sizeof(Value), sizeof(Value));
  return values;
}

inline Buffer take_offsets(const Column& column, Rows rows, std::size_t& total) {
  Buffer offsets((rows.size() + 1) * sizeof(std::int32_t));
  const std::int32_t* in = column.offsets();
  auto* out = offsets.as<std::int32_t>();
  std::size_t end = 0;
  *out++ = 0;
  for (const auto row : rows) {
    end += row == no_row ? 0 : static_cast<std::size_t>(in[row + 1] - in[row]);
    *out++ = static_cast<std::int32_t>(end);
  }
  total = static_cast<std::size_t>(to_offset(end));
  return offsets;
}

inline Buffer take_bytes(const Column& column, Rows rows, std::size_t total) {
  Buffer bytes(total);
  char* out = bytes.data();
  const std::int32_t* offsets = column.offsets();
  const char* in = column.layout().bytes;
  // A copy of fixed length is a few instructions, where one of the exact length is a call.
  constexpr std::int32_t block = Buffer::padding;
  const std::int32_t last_block = offsets[column.size()] - block;
  for (const auto row : rows) {
    if (row == no_row) continue;
    const std::int32_t begin = offsets[row];
    const std::int32_t length = offsets[row + 1] - begin;
    if (length <= block / 4 && begin <= last_block) {
      std::memcpy(out, in + begin, block / 4);
    } else if (length <= block && begin <= last_block) {
      std::memcpy(out, in + begin, block);
    } else {
      std::memcpy(out, in + begin, static_cast<std::size_t>(length));
    }
    out += length;
  }
  return bytes;
}

WEIR_APART Column take_elements(const Column& list, Rows rows, std::size_t total) {
  std::vector<std::uint32_t> elements;
  elements.reserve(total);
  for (const auto row : rows) {
    if (row == no_row) continue;
    for (auto [i, end] = list.range(row); i < end; ++i) elements.push_back(static_cast<std::uint32_t>(i));
  }
  return take(list.elements(), elements);
}

/// What take() needs to know of its indices, worked out once for all the columns of a chunk.
struct Gather {
  WEIR_APART explicit Gather(Rows rows_) : rows(rows_) {
    std::uint32_t expected = rows.empty() ? 0 : rows.front();
    std::uint32_t jumps = 0;
    std::uint32_t gaps = 0;
    const auto look_at = [&](auto some) {
      for (const auto row : some) {
        jumps |= row ^ expected++;
        gaps |= row == no_row ? 1U : 0U;
      }
    };
    // At -O2, GCC makes vector code only of a loop whose length it knows.
    constexpr std::size_t step = 64;
    Rows left = rows;
    for (; left.size() >= step; left = left.subspan(step)) look_at(left.first<step>());
    look_at(left);
    has_gaps = gaps != 0;
    is_slice = jumps == 0 && !has_gaps;
  }

  WEIR_APART Column operator()(const Column& column) const {
    if (is_slice) return column.slice(rows.empty() ? 0 : rows.front(), rows.size());
    if (column.layout().all_null || column.size() == 0) return Column::nulls(column.type(), rows.size());
    Buffer validity;
    if (has_gaps || column.may_have_nulls()) {
      validity = make_bitmap(rows.size(),
                             [&](std::size_t i) { return rows[i] != no_row && !column.is_null(rows[i]); });
    }
    Buffer values;
    Buffer bytes;
    std::vector<Column> children;
    std::size_t total = 0;
    switch (column.kind()) {
      case Kind::Bool:
        values = make_bitmap(rows.size(),
                             [&](std::size_t i) { return rows[i] != no_row && column.get<Bool>(rows[i]); });
        break;
      case Kind::Date:
        values = take_values<Date>(column, rows);
        break;
      case Kind::Decimal:
        values = take_values<Decimal>(column, rows);
        break;
      case Kind::Text:
      case Kind::Binary:
      case Kind::Json:
        values = take_offsets(column, rows, total);
        bytes = take_bytes(column, rows, total);
        break;
      case Kind::List:
        values = take_offsets(column, rows, total);
        children.push_back(take_elements(column, rows, total));
        break;
      case Kind::Struct:
        for (const auto& child : column.children()) children.push_back((*this)(child));
        break;
      default:
        values = take_values<Int>(column, rows);
    }
    return {column.type(),     rows.size(),      std::move(validity),
            std::move(values), std::move(bytes), std::move(children)};
  }

  Rows rows;
  bool has_gaps;
  bool is_slice;
};

}  // namespace detail

/// The given rows of a column, in the given order. Consecutive rows are sliced, not copied.
WEIR_APART Column take(const Column& column, Rows rows) { return detail::Gather(rows)(column); }

WEIR_APART Chunk take(const Chunk& chunk, Rows rows) {
  const detail::Gather gather(rows);
  Chunk result{rows.size(), {}};
  result.columns.reserve(chunk.columns.size());
  for (const auto& column : chunk.columns) result.columns.push_back(gather(column));
  return result;
}

}  // namespace weir
