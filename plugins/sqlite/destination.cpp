#include "sqlite/destination.hpp"

#include "tables/columns.hpp"
#include "tables/keeper.hpp"

namespace weir::sqlite {

Description SqliteDestination::describe() {
  Description description(
      "sqlite",
      "Writes a table of a SQLite database, all or nothing.\n"
      "An existing table's types win: a value is converted without loss, or the row is bad. "
      "Destinations in one database share a transaction, and apply in job order.");
  Location::declare(description, "The database file. It is made if missing, with its folders.");
  tables::TableOptions::declare(description, "The table to write. It is created if missing.",
                                /*has_schemas=*/false);
  return description.extensions({".db", ".sqlite", ".sqlite3"})
      .example(R"({"path": "shop.db", "table": "orders", "mode": "upsert", "key": ["id"]})");
}

void SqliteDestination::check(const Options& options, Services services) {
  Location::read(options, services);
  tables::TableOptions::read(options);
}

WriteTarget SqliteDestination::target(const Options& options, Services services) {
  const auto read = tables::TableOptions::read(options);
  return tables::write_target(read, Location::read(options, services).lasting_name(),
                              tables::fold_case(read.table));
}

std::unique_ptr<StateKeeper> SqliteDestination::state_keeper(const Options& options, Services services) {
  const Location location = Location::read(options, services);
  const auto connect = [location, services] { return std::make_unique<SqliteDatabase>(location, services); };
  return std::make_unique<tables::TableKeeper>(connect, location.lent != nullptr);
}

SqliteDestination::SqliteDestination(const Options& options, DestinationSetup& setup)
    : TableDestination(options, setup, setup.input_schema()),
      database_(SqliteDatabase::of(Location::read(options, setup.services()), setup.services())) {
  tables::check_names_differ(setup.input_schema(), "SQLite");
  const auto read = tables::TableOptions::read(options);
  // Each of many tables takes a page at least, so small pages suit them too.
  const bool is_one_of_many = !setup.facts.name.empty();
  if (is_one_of_many || (!read.key.empty() && read.mode != tables::Mode::ReplaceBy)) database_.expect_index();
  setup.encoded = Schema{{"record", Kind::Binary}};
  if (read.mode == tables::Mode::Changes) {
    // Only this mode holds its batch. With no round trips to save, a small one will do.
    setup.rejects_late = true;
    setup.default_max_size = std::uint64_t{1} << 20;
  }
  setup.store = database_.identity();
  store();
}

}  // namespace weir::sqlite
