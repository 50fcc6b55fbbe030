// Rows in the two formats of COPY FROM.
#pragma once

#include <weir/column.hpp>

#include "postgres/types.hpp"

namespace weir::pg {

/// Binary is the less work for the server. Text serves every type, known to us or not.
enum class CopyFormat : std::uint8_t { Binary, Text };

/// Whether values of the wire_type() `wire` can go to `to` in the binary format.
bool has_binary_form(const Type& wire, const PgType& to);

/// What the data of one COPY starts and ends with.
std::string_view copy_header(CopyFormat format);
std::string_view copy_trailer(CopyFormat format);

/// A binary column with the bytes of each row of `fitted`, whose columns go to `types`.
Column encode_rows(const Chunk& fitted, std::span<const PgType> types, CopyFormat format);

}  // namespace weir::pg
