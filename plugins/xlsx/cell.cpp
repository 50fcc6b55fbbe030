#include "xlsx/cell.hpp"

#include <fmt/core.h>

#include <bit>
#include <weir/error.hpp>

#include "text/number_text.hpp"
#include "text/time_text.hpp"

namespace weir::xlsx {
namespace {

struct RowHead {
  std::uint32_t number;
  std::uint32_t cells;
  std::uint64_t text_size;
};

/// As Parquet's durations are spelt.
std::string duration_text(std::int64_t micros) {
  const std::int64_t size = std::abs(micros);
  std::string fraction = fmt::format(".{:06}", size % micros_per_second);
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return fmt::format("PT{}{}{}S", micros < 0 ? "-" : "", size / micros_per_second, fraction);
}

}  // namespace

void SheetRow::spell(const Cell& cell, Buffer& out) const {
  std::array<char, scalar_text_room> room{};
  char* const start = room.data();
  const auto add_up_to = [&](const char* end) { out.append(std::string_view(start, end)); };
  switch (cell.kind) {
    case CellKind::Int:
      add_up_to(write_int(start, cell.value));
      break;
    case CellKind::Float:
      add_up_to(write_float(start, std::bit_cast<double>(cell.value)));
      break;
    case CellKind::Bool:
      out.append(cell.value != 0 ? "true" : "false");
      break;
    case CellKind::Date:
      add_up_to(write_date(start, static_cast<std::int32_t>(cell.value)));
      break;
    case CellKind::Timestamp:
      add_up_to(write_timestamp(start, cell.value));
      break;
    case CellKind::UtcTime:
      add_up_to(write_timestamptz(start, cell.value));
      break;
    case CellKind::Time: {
      constexpr std::string_view day = "1970-01-01 ";
      const char* end = write_timestamp(start, cell.value);
      out.append(std::string_view(start + day.size(), end));
      break;
    }
    case CellKind::Duration:
      out.append(duration_text(cell.value));
      break;
    default:
      out.append(text_of(cell));
  }
}

void SheetRow::pack(Buffer& out) const {
  const RowHead head{number, static_cast<std::uint32_t>(cells.size()), text.size()};
  out.append({reinterpret_cast<const char*>(&head), sizeof head});
  out.append({reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(Cell)});
  out.append(text);
}

void SheetRow::unpack(std::string_view& bytes) {
  RowHead head{};
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&head), sizeof head));
  number = head.number;
  cells.resize(head.cells);
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(cells.data()), cells.size() * sizeof(Cell)));
  text = bytes.substr(0, head.text_size);
  bytes.remove_prefix(head.text_size);
}

std::string column_letters(std::uint32_t column) {
  const std::string last(1, static_cast<char>('A' + column % 26));
  return column < 26 ? last : column_letters(column / 26 - 1) + last;
}

std::optional<Reference> Reference::parse(std::string_view text) {
  std::uint32_t letters = 0;
  std::uint32_t row = 0;
  bool has_digits = false;
  for (const char written : text) {
    const char c = ascii_lower(written);
    if (c >= '0' && c <= '9') {
      row = row * 10 + (c - '0');
      has_digits = true;
    } else if (c >= 'a' && c <= 'z' && !has_digits) {
      letters = letters * 26 + (c - 'a') + 1;
    } else if (c != '$') {
      return std::nullopt;
    }
    if (letters > most_columns || row > most_rows) return std::nullopt;
  }
  if (has_digits ? row == 0 : letters == 0) return std::nullopt;
  Reference reference;
  if (letters > 0) reference.column = letters - 1;
  if (has_digits) reference.row = row;
  return reference;
}

}  // namespace weir::xlsx
