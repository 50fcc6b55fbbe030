#include "duckdb/key_maker.hpp"

#include <fmt/core.h>

#include "duckdb/database.hpp"
#include "duckdb/table.hpp"
#include "tables/orphans.hpp"
#include "text/pieces.hpp"

namespace weir::duck {

// DuckDB reads the text as a type, and spells that anew.
std::optional<std::string> DuckKeyMaker::own_declaration(const ColumnFacts& column) {
  Connection apart(database_.connection().engine());  // A failure must not end the transaction.
  try {
    return apart.value(
        fmt::format("SELECT typeof(from_json('[]', to_json([{}]))[1])", duck::literal(column.declaration)));
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string DuckKeyMaker::literal(Kind kind, const std::string& value) {
  if (kind != Kind::Binary) return KeyMaker::literal(kind, value);
  return fmt::format("unhex({})", duck::literal(value));
}

bool DuckKeyMaker::add_index(const tables::Table& table, const IndexFacts& index) {
  const TableInfo& info = static_cast<const DuckTable&>(table).info();
  for (const CatalogColumn& column : info.columns) {
    const bool is_indexed = std::ranges::find(index.columns, column.name) != index.columns.end();
    if (is_indexed && (column.type.natural.is_nested() || column.type.id == TypeId::Interval)) return false;
  }
  const std::string wish = index.name.empty()
                               ? fmt::format("{}_{}_idx", info.relation.name.name, joined(index.columns, "_"))
                               : index.name;
  std::string name = wish;
  for (int n = 2; database_.run("SELECT 1 FROM duckdb_indexes() WHERE lower(index_name) = lower($1)", {name});
       ++n)
    name = fmt::format("{}_{}", wish, n);
  database_.run(fmt::format("CREATE {}INDEX {} ON {} ({})", index.is_unique ? "UNIQUE " : "",
                            tables::sql_name(name), table.sql, tables::sql_names(index.columns)),
                {});
  return true;
}

// The rows are held to them all the same.
std::vector<std::size_t> DuckKeyMaker::add_references(std::span<const tables::Reference> references) {
  std::vector<std::size_t> not_made;
  for (const tables::Reference& reference : references) {
    tables::check_parents(database_, reference);
    not_made.push_back(not_made.size());
  }
  return not_made;
}

}  // namespace weir::duck
