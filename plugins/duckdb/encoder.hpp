// Making a stream's columns fit a table's, or finding the values that don't.
#pragma once

#include "duckdb/catalog.hpp"
#include "tables/table.hpp"

namespace weir::duck {

/// For each column of a mapping's stream, the table's column.
std::vector<CatalogColumn> targets_of(const TableInfo& info, const tables::Mapping& mapping);

/// Whether the encoder's values all go into such a column unchanged. Of the others, only DuckDB can tell.
bool is_vouched_for(const ColumnType& type);

/// It gives each column in its target's natural type.
class RowEncoder final : public tables::Encoder {
 public:
  /// Throws a failure if no value of some column could fit.
  RowEncoder(const TableInfo& info, const tables::Mapping& mapping);

  Column fit(const Column& column, std::size_t index, std::vector<Misfit>& misfits) const override;
  Column pack(const Chunk& fitted, tables::RowFaults& faults) const override;

 private:
  std::vector<CatalogColumn> targets_;
};

}  // namespace weir::duck
