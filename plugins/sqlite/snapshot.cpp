#include "sqlite/snapshot.hpp"

#include <fmt/core.h>
#include "sqlite/catalog.hpp"
#include "sqlite/study.hpp"
#include "tables/columns.hpp"
#include "tables/names.hpp"

namespace weir::sqlite {
namespace {

/// Counting would read the whole table. Its rowids, if it has any, show at once how many rows it may have.
std::uint64_t guess_bytes(Connection& connection, const std::string& table) try {
  constexpr double usual_row_bytes = 100;
  constexpr double most_rows = 1e10;
  Statement span = connection.prepare(
      fmt::format("SELECT 1.0 + (SELECT max(_rowid_) FROM main.{0}) - (SELECT min(_rowid_) FROM main.{0})",
                  tables::sql_name(table)));
  if (!span.step() || span.value(0).storage != Storage::Real) return 0;
  return static_cast<std::uint64_t>(std::clamp(span.value(0).real(), 0.0, most_rows) * usual_row_bytes);
} catch (const Error&) {
  return 0;
}

}  // namespace

std::shared_ptr<Connection> begin_reading(const Location& location, Services services) {
  auto connection = std::make_shared<Connection>(location, Access::Read, services);
  if (!connection->is_lent()) connection->execute("BEGIN");
  return connection;
}

SqliteSnapshot::SqliteSnapshot(const Location& location, Services services)
    : Snapshot(services), connection_(begin_reading(location, services)) {}

std::vector<tables::FoundTable> SqliteSnapshot::find_tables() {
  const TableNames all(*connection_);
  std::vector<tables::FoundTable> found;
  for (const auto& name : all.with_views) {
    const bool is_view = !std::ranges::binary_search(all.tables, name);
    found.push_back({{.name = name, .option = name, .is_view = is_view}, is_view ? "views" : ""});
    if (!is_view) found.back().listed.bytes = guess_bytes(*connection_, name);
    names_[tables::fold_case(name)] = name;
  }
  Statement triggers =
      connection_->prepare("SELECT tbl_name, name FROM main.sqlite_master WHERE type = 'trigger'");
  while (triggers.step()) triggers_.emplace(tables::fold_case(triggers.text(0)), triggers.text(1));
  return found;
}

tables::TableStudy SqliteSnapshot::study(const ListedTable& table, tables::LeftBehind& left) {
  tables::TableStudy found = study_table(*connection_, table.name, left);
  for (auto& key : found.facts.references) {
    const auto parent = names_.find(tables::fold_case(key.parent));
    if (parent != names_.end()) key.parent = parent->second;
  }
  const auto [first, last] = triggers_.equal_range(tables::fold_case(table.name));
  for (auto trigger = first; trigger != last; ++trigger) left.add("triggers", trigger->second, table.name);
  return found;
}

}  // namespace weir::sqlite
