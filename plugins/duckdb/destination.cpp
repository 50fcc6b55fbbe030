#include "duckdb/destination.hpp"

#include "duckdb/catalog.hpp"
#include "tables/columns.hpp"
#include "tables/keeper.hpp"

namespace weir::duck {

Description DuckDestination::describe() {
  Description description(
      "duckdb",
      "Writes a table of a DuckDB database, all or nothing.\n"
      "An existing table's types win: a value is converted without loss, or the row is bad. "
      "Destinations in one database share a transaction, and apply in job order.");
  Location::declare(description, "The database file. It is made if missing, with its folders.");
  tables::TableOptions::declare(description,
                                "The table to write, as `name` or `schema.name`. It is created if missing.");
  return description.example(
      R"({"path": "shop.duckdb", "table": "orders", "mode": "upsert", "key": ["id"]})");
}

void DuckDestination::check(const Options& options, Services /*services*/) {
  Location::read(options);
  parse_table_name(tables::TableOptions::read(options).table);
}

WriteTarget DuckDestination::target(const Options& options, Services /*services*/) {
  const auto read = tables::TableOptions::read(options);
  return tables::write_target(read, Location::read(options).file,
                              tables::fold_case(option_of(parse_table_name(read.table))));
}

std::unique_ptr<StateKeeper> DuckDestination::state_keeper(const Options& options, Services services) {
  const Location location = Location::read(options);
  const auto connect = [location, services] { return std::make_unique<DuckDatabase>(location, services); };
  return std::make_unique<tables::TableKeeper>(connect, /*is_lent=*/false);
}

DuckDestination::DuckDestination(const Options& options, DestinationSetup& setup)
    : TableDestination(options, setup, setup.input_schema()),
      database_(DuckDatabase::of(Location::read(options), setup.services())) {
  tables::check_names_differ(setup.input_schema(), "DuckDB");
  setup.encoded = Schema{{"row", Kind::Binary}};
  setup.store = database_.location().identity();
  setup.rejects_late = true;
  store();
}

}  // namespace weir::duck
