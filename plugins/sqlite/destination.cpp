#include "sqlite/destination.hpp"

namespace weir::sqlite {

Description SqliteDestination::describe() {
  Description description(
      "sqlite",
      "Writes a table of a SQLite database, all or nothing.\n"
      "An existing table's types win: a value is converted without loss, or the row is bad. "
      "Destinations in one database share a transaction, and apply in job order.");
  Location::declare(description, "The database file. It is made if missing, with its folders.");
  tables::TableOptions::declare(description, "The table to write. It is created if missing.");
  return description.extensions({".db", ".sqlite", ".sqlite3"})
      .has_effects()
      .shards()
      .example(R"({"path": "shop.db", "table": "orders", "mode": "upsert", "key": ["id"]})");
}

void SqliteDestination::check(const Options& options, Services services) {
  Location::read(options, services);
  tables::TableOptions::read(options);
}

SqliteDestination::SqliteDestination(const Options& options, DestinationSetup& setup)
    : services_(setup.services()),
      store_(Store::of(Location::read(options, services_), services_)),
      target_(store_.add(tables::TableOptions::read(options), setup.input_schema())) {
  setup.encoded = Schema{{"record", Kind::Binary}};
  setup.store = store_.identity();
}

Chunk SqliteDestination::encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const {
  for (const auto& column : chunk.columns) add_weights(column, costs);
  Encoded encoded = target_.encode(chunk);
  for (const auto& [row, why] : encoded.bad) bad.reject(row, why);
  return {chunk.rows, {std::move(encoded.records)}};
}

void SqliteDestination::write(const Chunk& piece, BadRows& bad) {
  store_.begin();
  target_.insert(piece[0], [&](std::size_t row, const Error& why) { bad.reject(batch_rows_ + row, why); });
  batch_rows_ += piece.rows;
}

}  // namespace weir::sqlite
