// DuckDB's types, and weir's for each.
#pragma once

#include <weir/type.hpp>

#include "duckdb/c_api.hpp"

namespace weir::duck {

struct ColumnType {
  static ColumnType of(RawType* type);

  TypeId id;
  Type natural;
  /// The type that its values are fetched as: of the same shape, with text for each value but bytes.
  std::string as_text;
  bool holds_all = false;  // Every value of `natural`, unchanged.
};

/// How a new column is declared. Throws a failure for a type that DuckDB can't have.
std::string declaration_of(const Type& type);

/// The type in which values are handed to DuckDB. It differs from their declaration only in that JSON is
/// text.
OwnedType handed_type(const Type& type);

}  // namespace weir::duck
