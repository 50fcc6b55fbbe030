// A sheet's cells and rows, and their names.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include <weir/buffer.hpp>

namespace weir::xlsx {

inline constexpr std::uint32_t most_columns = 16'384;
inline constexpr std::uint32_t most_rows = 1'048'576;

/// Day 1 is 1900-01-01, and day 60 a 29 February that never was. So from day 61 on, this many lie before
/// 1970.
inline constexpr std::int64_t serial_of_1970 = 25'569;
inline constexpr std::int64_t false_leap_day = 60;
inline constexpr std::int64_t last_serial = 2'958'465;  // 9999-12-31

enum class CellKind : std::uint8_t {
  Text,
  Int,
  Float,
  Bool,
  Date,       // Days since 1970.
  Timestamp,  // This and the next three are microseconds.
  UtcTime,
  Time,
  Duration,
  Fault,  // Its text says why it has no value.
};

struct Cell {
  std::uint16_t column = 0;  // From 0.
  CellKind kind = CellKind::Text;
  bool is_padded = false;       // Its format shows it with zeros in front.
  std::uint32_t text_size = 0;  // The text lies in its row's, at `value`.
  std::int64_t value = 0;       // A float's bits.
};

/// Only the cells that are filled, from the left.
struct SheetRow {
  std::string_view text_of(const Cell& cell) const {
    return std::string_view(text).substr(cell.value, cell.text_size);
  }
  /// Appends a cell's value as text.
  void spell(const Cell& cell, Buffer& out) const;

  /// A row as bytes, for a scratch file.
  void pack(Buffer& out) const;
  void unpack(std::string_view& bytes);

  std::uint32_t number = 0;  // From 1.
  std::vector<Cell> cells;
  std::string text;
  bool has_nulls = false;  // A cell was left out for being a marker of null, so the row is not empty.
};

/// B for 1.
std::string column_letters(std::uint32_t column);
inline std::string cell_name(std::uint32_t column, std::uint32_t row) {
  return column_letters(column) + std::to_string(row);
}

/// B3, or either part alone.
struct Reference {
  /// Nothing unless it is one.
  static std::optional<Reference> parse(std::string_view text);

  std::optional<std::uint32_t> column;
  std::optional<std::uint32_t> row;
};

}  // namespace weir::xlsx
