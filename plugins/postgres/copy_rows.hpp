// Rows in the two formats of COPY FROM.
#pragma once

#include <bit>
#include "clocks/column_clocks.hpp"
#include "postgres/money.hpp"
#include "tables/table.hpp"

namespace weir::pg {

inline constexpr std::uint32_t days_to_2000 = 10'957;

/// From the machine's order to that of the binary format, or back.
template <class Unsigned>
Unsigned swap_big_endian(Unsigned value) {
  if constexpr (std::endian::native == std::endian::big) return value;
  return static_cast<Unsigned>(__builtin_bswap64(value) >> (64 - 8 * sizeof value));
}

/// Binary is the less work for the server. Text serves every type, known to us or not.
enum class CopyFormat : std::uint8_t { Binary, Text };

/// `types` are those of the table's columns. Throws a failure for one that no value of its stream's fits.
CopyFormat copy_format(const Schema& stream, std::span<const PgType> types);

/// What the data of one COPY starts and ends with.
std::string_view copy_header(CopyFormat format);
std::string_view copy_trailer(CopyFormat format);

/// The value of a packed row's field, which is of an integer type. Nothing for a null.
std::optional<std::int64_t> int_field(std::string_view row, std::size_t field, CopyFormat format);

/// One field of each of some packed rows, as an array in its binary form. `type` is that of the fields.
std::string field_array(std::span<const Column> rows, std::size_t field, CopyFormat format, unsigned type);

class CopyEncoder final : public tables::Encoder {
 public:
  CopyEncoder(const tables::Mapping& mapping, std::vector<PgType> types, MoneyStyle money);

  Column fit(const Column& column, std::size_t index, std::vector<Misfit>& misfits) const override;
  Column pack(const Chunk& fitted, tables::RowFaults& faults) const override;
  TextList notes() const override { return clocks_.notes(); }

 private:
  std::vector<PgType> types_;
  ColumnClocks clocks_;
  MoneyStyle money_;
  CopyFormat format_;
};

}  // namespace weir::pg
