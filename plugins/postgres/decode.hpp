// The server's values in weir's types.
#pragma once

#include <weir/builder.hpp>

#include "postgres/types.hpp"
#include "tables/raw_fields.hpp"

namespace weir::pg {

/// The type in which values of `type` travel: one of weir's own, or else exact text.
Type weir_type(const PgType& type);

/// An SQL condition for the values of `column` that weir_type() can't hold after all: infinite dates, NaN
/// among decimals, arrays of several dimensions. Empty where there can be none.
std::string misfit_condition(const PgType& type, const std::string& column);

/// Appends a value from its text. Gives false if it doesn't fit, and may then leave a row half made.
bool append_decoded(Builder& out, std::string_view text);

/// Why a value that doesn't fit makes its row bad.
Error misfit(std::string_view text, const Field& field);

tables::Decoded decode_rows(const tables::RawRows& rows, const Schema& schema, const Needs& needs);

}  // namespace weir::pg
