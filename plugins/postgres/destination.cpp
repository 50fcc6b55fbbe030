#include "postgres/destination.hpp"

#include <fmt/format.h>

#include <map>

#include "postgres/fit.hpp"
#include "postgres/plan_records.hpp"
#include "postgres/upsert.hpp"
#include "tables/columns.hpp"
#include "tables/names.hpp"

namespace weir::pg {
namespace {

constexpr std::uint64_t default_batch_bytes = std::uint64_t{4} << 20;

}  // namespace

Description PostgresDestination::describe() {
  Description description(
      "postgres",
      "Writes a table in PostgreSQL, all or nothing.\n"
      "An existing table's types win: a value is converted without loss, or its row is bad. "
      "Destinations in one database share one transaction.");
  Address::declare(description);
  tables::TableOptions::declare(description,
                                "The table, as `name` or `schema.name`. It is created if missing.");
  return description.schemes({"postgres", "postgresql"})
      .has_effects()
      .shards()
      .example(
          R"({"url": "postgresql://localhost/shop", "table": "orders", "mode": "upsert", "key": ["id"]})");
}

void PostgresDestination::check(const Options& options, Services services) {
  Address::read(options, services);
  TableName::parse(tables::TableOptions::read(options).table);
}

PostgresDestination::PostgresDestination(const Options& options, DestinationSetup& setup)
    : services_(setup.services()),
      address_(Address::read(options, services_)),
      options_(tables::TableOptions::read(options)),
      input_(setup.input_schema()),
      stored_(with_server_names(input_, services_)),
      key_(tables::key_columns(options_, input_)) {
  setup.encoded = Schema{{"row", Kind::Binary}};
  setup.default_max_size = default_batch_bytes;
  setup.rejects_late = true;
  // One server has many spellings, so only the database's name tells stores apart.
  setup.store = "postgres:" + address_.database;
  if (options_.add_columns) may_shut_out_readers(address_, services_) = true;
}

Client PostgresDestination::begin() {
  if (!session_) session_ = &Session::join(address_, services_);
  session_->connection().begin(services_);
  return session_->connection().client(services_);
}

bool PostgresDestination::record(const std::string& plan, const std::string& step) {
  return !add_plan_record(begin(), plan, step);
}

void PostgresDestination::open() {
  const Client client = begin();
  // An input of no bytes has no columns to make a table of.
  if (input_.empty() && !Catalog(client).find(TableName::parse(options_.table))) return;
  target_ = open_target(client, options_, stored_, key_);
  if (options_.mode == tables::Mode::Replace) session_->replace(target_.table);
  loader_.emplace(client, routes(client), target_.format);
}

Routes PostgresDestination::routes(const Client& client) {
  if (options_.mode != tables::Mode::Upsert || input_.empty()) {
    return {{target_.table.sql + " (" + tables::sql_names(target_.names) + ")", target_.table.name}};
  }
  upsert_name_ = session_->temporary_name();
  return prepare_upsert(client, target_, key_, upsert_name_);
}

Chunk PostgresDestination::encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const {
  if (input_.empty() && chunk.rows > 0) throw failure("there are rows to write, but no columns");
  std::map<std::size_t, Error> faults;  // The first of each bad row.
  Chunk fitted{chunk.rows, {}};
  for (std::size_t i = 0; i < input_.size(); ++i) {
    add_weights(chunk[i], costs);
    std::vector<Misfit> misfits;
    fitted.columns.push_back(fit(chunk[i], target_.types[i], misfits));
    for (auto& [row, why] : misfits)
      faults.try_emplace(row, bad_row(std::move(why)).in_column(input_[i].name));
  }
  for (const auto i : key_) {
    for (std::size_t row = 0; fitted[i].may_have_nulls() && row < chunk.rows; ++row) {
      if (fitted[i].is_null(row)) faults.try_emplace(row, tables::null_key(input_[i].name));
    }
  }
  for (const auto& [row, why] : faults) bad.reject(row, why);
  return {chunk.rows, {encode_rows(fitted, target_.types, target_.format)}};
}

void PostgresDestination::write(const Chunk& piece, BadRows& /*bad*/) {
  session_->start_writing(services_);
  loader_->write(piece[0]);
}

void PostgresDestination::finish() {
  session_->start_writing(services_);
  if (!upsert_name_.empty()) drop_upsert(session_->connection().client(services_), upsert_name_);
}

// With endless input, a table is not replaced before there is something to write.
void PostgresDestination::prepare() {
  if (session_->has_started_writing()) options_.check_not_emptied(loader_ ? loader_->rows_written() : 0);
  if (loader_) check_written(session_->connection().client(services_));
  session_->connection().check_constraints(services_);
}

void PostgresDestination::check_written(const Client& client) {
  if (session_->connection().in_transaction()) check_same_types(client, target_);
  // They can't be called bad rows: a trigger may have put them in another table, and none says which they
  // were.
  if (const auto skipped = loader_->take_rows_skipped()) {
    services_.warn(
        fmt::format("a trigger kept {} of the rows out of the table {}", skipped, quote(target_.table.name)));
  }
}

void PostgresDestination::abort() {
  if (session_) session_->connection().rollback(services_);
}

}  // namespace weir::pg
