#include "sqlite/source.hpp"

#include "sqlite/catalog.hpp"
#include "sqlite/complaint.hpp"
#include "sqlite/cursor_query.hpp"
#include "sqlite/database.hpp"
#include "sqlite/query.hpp"
#include "sqlite/snapshot.hpp"
#include "sqlite/survey.hpp"
#include "tables/columns.hpp"
#include "tables/names.hpp"
#include "tables/user_sql.hpp"

namespace weir::sqlite {
namespace {

std::string only_table(Connection& connection) {
  const TableNames all(connection);
  return tables::only_table(all.tables, all.with_views, connection.name());
}

}  // namespace

Description SqliteSource::describe() {
  Description description(
      "sqlite",
      "Reads a table or a query of a SQLite database.\n"
      "A column has its declared type where every value bears that out, and is otherwise typed "
      "by its values. A database with one table needs neither `table` nor `query`.");
  Location::declare(description, "The database file.");
  tables::Selection::declare(description, "The table or view to read.",
                             "A SELECT to read. `:name` in it is a parameter of the job, bound as a value.");
  tables::CursorOptions::declare(description);
  declare_type_options(description);
  return description.lists_tables()
      .extensions({".db", ".sqlite", ".sqlite3"})
      .example(R"({"path": "shop.db", "query": "select id, total from orders where total > 100"})");
}

void SqliteSource::check(const Options& options, Services services) {
  Location::read(options, services);
  if (!TypeOptions(options).infers()) {
    throw mistake("\"none\" is for CSV and XML; here, \"types\" can make a column text").in_option("infer");
  }
  tables::CursorOptions::read(options);
  const auto query = tables::Selection::read(options).query;
  if (query) for_option("query", [&] { check_sql(*query, services); });
}

std::optional<Remembering> SqliteSource::remembers(const Options& options, Services services) {
  const auto cursor = tables::CursorOptions::read(options);
  if (!cursor) return std::nullopt;
  const Location location = Location::read(options, services);
  auto [table, query] = tables::Selection::read(options);
  if (!table && options.has("tables")) return std::nullopt;  // Each of them does, once they are listed.
  if (!table && !query) {
    // The state must still be found when the database has gained a table, and the job names this one.
    Connection connection(location, Access::Read, services);
    table = only_table(connection);
  }
  return cursor->remembering(location.lasting_name(), tables::fold_case(table.value_or("")));
}

std::shared_ptr<void> SqliteSource::list_tables(const Options& options, Services services,
                                                const TableChoice& choice) {
  const Location location = Location::read(options, services);
  return tables::Snapshot::list(std::make_shared<SqliteSnapshot>(location, services),
                                SqliteSnapshot::place_of(location), options, choice);
}

SqliteSource::SqliteSource(const Options& options, SourceSetup& setup)
    : TableSource(setup.services()), location_(Location::read(options, services_)) {
  file_ = location_.name;
  const auto* snapshot =
      static_cast<SqliteSnapshot*>(join_snapshot(SqliteSnapshot::place_of(location_), options, setup));
  connection_ = snapshot ? snapshot->connection() : begin_reading(location_, services_);
  const auto selection = tables::Selection::read(options);
  query_ = selection.query ? prepare_own_query(*selection.query) : prepare_table(selection.table, setup);
  names_ = column_names(query_);
  const TypeOptions types(options);
  if (const auto cursor = tables::CursorOptions::read(options)) narrow_to_cursor(*cursor, setup, types);
  find_types(types, setup.facts);
  for (std::size_t i = 0; i < names_.size(); ++i) setup.add_column(names_[i], readings_[i].type);
}

Statement SqliteSource::prepare_table(std::optional<std::string> name, SourceSetup& setup) {
  if (!name) {
    name = only_table(*connection_);
    setup.pin("table", *name);
  }
  const auto table = TableInfo::find(*connection_, *name);
  if (!table) throw tables::no_such_table(*name, TableNames(*connection_).with_views).in_file(location_.name);
  table_sql_ = in_main(table->name);
  can_rewind_ = !table->is_view && !connection_->is_lent();
  // An index that happens to hold every column would give the rows in its own order.
  return connection_->prepare("SELECT * FROM " + table_sql_ + " NOT INDEXED");
}

Statement SqliteSource::prepare_own_query(const std::string& sql) {
  try {
    return for_option("query", [&] { return prepare_query(*connection_, sql, services_.params()); });
  } catch (Error& error) {
    // A missing table is a missing input. Anything else that SQLite finds wrong with the query is the job's
    // fault.
    const bool lacks_table = Complaint(*connection_).about == Complaint::About::MissingTable;
    if (connection_->code() == SQLITE_ERROR && !lacks_table) error.fault = Fault::Mistake;
    throw;
  }
}

void SqliteSource::narrow_to_cursor(const tables::CursorOptions& options, const SourceSetup& setup,
                                    const TypeOptions& types) {
  cursor_.emplace(options, setup, names_,
                  table_sql_.empty() ? with_parameters(query_, services_.params()) : "");
  CursorQuery narrowed = CursorQuery::prepare(*connection_, query_, table_sql_, *cursor_,
                                              types.match(names_)[cursor_->column()]);
  query_ = std::move(narrowed.rows);
  nulls_left_out_ = narrowed.nulls_left_out;
}

/// A table is simply read twice. A query might be slow, or give other rows the second time, so its rows are
/// kept.
void SqliteSource::find_types(const TypeOptions& types, TableFacts& facts) {
  const auto given = types.match(names_);
  std::vector<Survey> surveys;
  for (int column = 0; column < std::ssize(names_); ++column) {
    const char* declared = sqlite3_column_decltype(query_.raw(), column);
    surveys.emplace_back(declared ? declared : "");
    wanted_.push_back(!can_rewind_ || !given[column]);
  }
  wanted_.resize(static_cast<std::size_t>(query_.columns()), true);  // A cursor may add a value.
  const bool all_given = std::find(given.begin(), given.end(), std::nullopt) == given.end();
  const std::uint64_t sample = all_given ? 0 : types.sample({}).value_or(UINT64_MAX);
  for (std::uint64_t seen = 0; seen < sample && !ended_;) {
    const Block block = step(std::min<std::uint64_t>(sample - seen, services_.chunk_rows()));
    each_column(block, names_.size(), [&](std::size_t column, std::span<const Value> values) {
      if (!given[column]) surveys[column].add(values, seen + 1);
    });
    if (!can_rewind_) keep(block);
    seen += block.size();
  }
  if (can_rewind_) {
    query_.reset();
    ended_ = false;
  }
  if (ended_) disconnect();

  for (std::size_t i = 0; i < names_.size(); ++i) {
    // What its values don't bear out, or "types" has changed, is no declaration for a copy of the column.
    const auto column = std::ranges::find(facts.columns, names_[i], &ColumnFacts::name);
    const bool is_otherwise = given[i] || surveys[i].note(names_[i]);
    if (column != facts.columns.end() && is_otherwise) column->declaration.clear();
    if (given[i]) {
      readings_.push_back({*given[i], TextAs::JsonOrString});
      continue;
    }
    readings_.push_back(surveys[i].reading());
    if (const auto note = surveys[i].note(names_[i])) services_.note_about(*note, "", 0, names_[i]);
  }
}

void SqliteSource::start(const Needs& needs) {
  needs_ = needs;
  for (std::size_t i = 0; i < needs.size(); ++i) wanted_[i] = cursor_ || needs[i].use != Use::None;
  if (cursor_) cursor_->warn_of_nulls(nulls_left_out_);
  // An open reader would block the commit, or read the new rows too. And a lent connection stays on this
  // thread.
  if (location_.lent || SqliteDatabase::is_written(location_, services_)) keep_the_rest();
}

Block SqliteSource::fetch() {
  if (ended_) return {};
  Block block = step(services_.chunk_rows());
  if (ended_) disconnect();
  return block;
}

Block SqliteSource::step(std::size_t max_rows) {
  services_.stop_if_cancelled();
  Block block = fetch_block(query_, wanted_, max_rows, ended_);
  connection_->check_unchanged();
  return block;
}

void SqliteSource::disconnect() {
  query_ = {};
  connection_.reset();
}

}  // namespace weir::sqlite
