#include "duckdb/table.hpp"

#include <fmt/core.h>

#include "duckdb/database.hpp"
#include "duckdb/encoder.hpp"
#include "duckdb/writer.hpp"
#include "tables/names.hpp"

namespace weir::duck {

DuckTable::DuckTable(DuckDatabase& database, TableInfo info) : database_(&database), info_(std::move(info)) {
  name = option_of(info_.relation.name);
  sql = info_.sql;
  user_sql = info_.relation.name.sql();
  own_rows = sql;
  for (const CatalogColumn& column : info_.columns) {
    columns.push_back({.name = column.name,
                       .encoding = column.declaration,
                       .is_generated = column.is_generated,
                       .refuses_null = column.is_not_null,
                       .has_default = !column.default_sql.empty()});
  }
}

Connection& DuckTable::connection() const { return database_->connection(); }

std::unique_ptr<tables::Table> DuckTable::reread() const {
  return std::make_unique<DuckTable>(*database_, TableInfo::read(connection(), info_.relation));
}

bool DuckTable::holds_text(std::size_t column) const {
  return info_.columns[column].declaration == "VARCHAR";
}

bool DuckTable::has_unique_index(const tables::Mapping& mapping) const {
  return std::ranges::any_of(info_.indexes, [&](const CatalogIndex& index) {
    return index.is_unique && std::ranges::is_permutation(index.columns, mapping.key);
  });
}

std::vector<tables::ForeignKey> DuckTable::references() const {
  std::vector<tables::ForeignKey> keys;
  keys.reserve(info_.keys_to_it.size());
  for (const CatalogKey& key : info_.keys_to_it) {
    keys.push_back({.parent = name,
                    .child = option_of(key.child),
                    .child_sql = full_sql(connection(), key.child),
                    .columns = key.columns,
                    .parent_columns = key.parent_columns});
  }
  return keys;
}

bool DuckTable::has_rows() const { return connection().run(fmt::format("SELECT 1 FROM {} LIMIT 1", sql)); }

std::unique_ptr<tables::Encoder> DuckTable::encoder(const tables::Mapping& mapping) const {
  if (info_.relation.is_view)
    throw connection().engine().error(quote(name) + " is a view, which can't be written");
  return std::make_unique<RowEncoder>(info_, mapping);
}

std::unique_ptr<tables::Writer> DuckTable::writer(const tables::Mapping& mapping) const {
  if (mapping.columns.empty()) return nullptr;
  return std::make_unique<RowWriter>(*this, mapping);
}

tables::KeyTable DuckTable::key_table(const tables::Mapping& mapping,
                                      const std::string& temporary_name) const {
  TableInfo keys{
      .relation = {{"main", temporary_name}}, .sql = "temp.main." + temporary_name, .columns = info_.columns};
  for (CatalogColumn& column : keys.columns) column.is_not_null = false;
  connection().run(fmt::format("CREATE TEMP TABLE {} AS SELECT {} FROM {} LIMIT 0", keys.sql,
                               tables::sql_names(mapping.columns), sql));
  tables::Mapping inserting = mapping;
  inserting.action = tables::Action::Insert;
  inserting.key.clear();
  return {.sql = keys.sql,
          .writer = std::make_unique<RowWriter>(DuckTable(*database_, keys), inserting),
          .drop = "DROP TABLE " + keys.sql};
}

std::optional<tables::Capacity> DuckTable::capacity(std::size_t column) const {
  using Form = tables::Capacity::Form;
  const ColumnType& type = info_.columns[column].type;
  switch (type.id) {
    case TypeId::TinyInt:
      return tables::Capacity{Form::Integer, 8};
    case TypeId::SmallInt:
      return tables::Capacity{Form::Integer, 16};
    case TypeId::Integer:
      return tables::Capacity{Form::Integer, 32};
    case TypeId::BigInt:
      return tables::Capacity{Form::Integer, 64};
    case TypeId::Decimal:
      return tables::Capacity{Form::Decimal, type.natural.precision(), type.natural.scale()};
    case TypeId::Date:
      return tables::Capacity{Form::Date};
    default:
      return std::nullopt;
  }
}

void DuckTable::widen(std::span<const tables::WiderColumn> wider) const {
  for (const auto& [place, from, to] : wider) {
    const std::string type = to.form == tables::Capacity::Form::Timestamp ? "TIMESTAMP" : to.sql();
    try {
      connection().run(
          fmt::format("ALTER TABLE {} ALTER {} TYPE {}", sql, tables::sql_name(columns[place].name), type));
    } catch (Error& error) {
      error.message = fmt::format("DuckDB can't widen it to {}: {}", type, error.message);
      error.column = columns[place].name;
      throw;
    }
  }
}

// DuckDB would let the table go, and leave a view of it broken.
std::optional<std::string> DuckTable::dependent() const {
  const auto view = view_of_table(connection(), info_.relation.name);
  return view ? std::optional("the view " + quote(*view)) : std::nullopt;
}

// A collation must not hide a change.
std::string DuckTable::compared(std::string value, const tables::Mapping& mapping, std::size_t index,
                                tables::Comparison why) const {
  const bool needs_bytes = why == tables::Comparison::Change && holds_text(mapping.places[index]);
  return needs_bytes ? "encode(" + value + ")" : value;
}

}  // namespace weir::duck
