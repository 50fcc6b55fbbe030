// A table of a DuckDB database, as libs/tables wants it.
#pragma once

#include "duckdb/catalog.hpp"
#include "tables/table.hpp"

namespace weir::duck {

class DuckDatabase;

class DuckTable final : public tables::Table {
 public:
  DuckTable(DuckDatabase& database, TableInfo info);

  DuckDatabase& database() const { return *database_; }
  Connection& connection() const;
  const TableInfo& info() const { return info_; }

  std::unique_ptr<Table> reread() const override;
  std::string declaration_of(const Type& type) const override { return duck::declaration_of(type); }
  bool holds_text(std::size_t column) const override;
  bool has_unique_index(const tables::Mapping& mapping) const override;
  // DuckDB joins by hashing, so it needs no index to find rows. Nor can an index leave rows out.
  bool has_index(const tables::Mapping& /*mapping*/) const override { return true; }
  void index_open_rows(const tables::Mapping& /*mapping*/) const override {}
  bool has_triggers() const override { return false; }
  std::vector<tables::ForeignKey> references() const override;
  bool has_rows() const override;
  void check_empty() const override {}  // With no triggers, nothing can have put a row back.

  std::unique_ptr<tables::Encoder> encoder(const tables::Mapping& mapping) const override;
  std::unique_ptr<tables::Writer> writer(const tables::Mapping& mapping) const override;
  tables::KeyTable key_table(const tables::Mapping& mapping,
                             const std::string& temporary_name) const override;

  std::optional<tables::Capacity> capacity(std::size_t column) const override;
  void widen(std::span<const tables::WiderColumn> wider) const override;
  std::optional<std::string> dependent() const override;

  std::string compared(std::string value, const tables::Mapping& mapping, std::size_t index,
                       tables::Comparison why) const override;

 private:
  DuckDatabase* database_;
  TableInfo info_;
};

}  // namespace weir::duck
