// Rows as COPY TO gives them in its binary format, which is far less work for the server than text.
// copy_rows.cpp lays it out.
#pragma once

#include "postgres/types.hpp"
#include "tables/source.hpp"

namespace weir::pg {

/// Whether values of `type` can be read in their binary form, into a column of `into`. Any other must be sent
/// as text.
bool has_binary_form(const PgType& type, const Type& into);

/// Gives what follows the header in the first message, and nothing for the trailer.
std::string_view row_in_message(std::string_view message, bool is_first);

/// Its references must outlive it.
class BinaryRows {
 public:
  BinaryRows(const Schema& schema, std::span<const PgType> types, const Needs& needs);

  tables::Decoded decode(const tables::RawRows& rows) const;
  /// As tables::show_fields() gives a row of text.
  std::string show(std::string_view row) const;

 private:
  const Schema& schema_;
  const Needs& needs_;
  std::vector<unsigned> forms_;  // For each column: the type whose binary form it comes in, or 0 for text.
};

}  // namespace weir::pg
