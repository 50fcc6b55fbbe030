#include "postgres/source.hpp"

#include <fmt/core.h>

#include "chunks/unique_names.hpp"
#include "postgres/cursor_terms.hpp"
#include "postgres/probes.hpp"
#include "tables/names.hpp"
#include "tables/user_sql.hpp"
#include "text/pieces.hpp"

namespace weir::pg {
namespace {

/// More would seldom be faster, and they are a shared server's.
constexpr std::int64_t usual_connections = 4;
constexpr std::int64_t max_connections = 64;

std::size_t connections_of(const Options& options, Services services) {
  const auto count =
      options.find<std::int64_t>("connections")
          .value_or(std::min(usual_connections, static_cast<std::int64_t>(services.threads())));
  if (count >= 1 && count <= max_connections) return static_cast<std::size_t>(count);
  throw mistake(fmt::format("it takes 1 to {}, and not {}", max_connections, count)).in_option("connections");
}

Statement parse_query(const std::string& sql, Services services) {
  const auto statements = for_option("query", [&] { return parse_statements(sql, services.params()); });
  if (statements.size() != 1) throw mistake("a query is one statement").in_option("query");
  return statements.front();
}

/// Whether it can stand in a FROM, as SHOW and EXPLAIN can't.
bool is_plain_query(const Statement& statement) {
  const std::string_view sql = statement.sql;
  const std::string_view start = sql.substr(std::min(sql.find_first_not_of(" \t\r\n"), sql.size()));
  return equal_ignoring_case(start.substr(0, 6), "select") || equal_ignoring_case(start.substr(0, 4), "with");
}

}  // namespace

Description PostgresSource::describe() {
  Description description(
      "postgres",
      "Reads a table or a query from PostgreSQL.\n"
      "The rows stream from one snapshot, in a read-only transaction. A type that fits none of "
      "weir's, such as a UUID or a numeric with no scale, becomes exact text.");
  Address::declare(description);
  tables::Selection::declare(description, "The table or view to read, as `name` or `schema.name`.",
                             "In place of `table`: a statement that gives rows. `:name` is a parameter.");
  tables::CursorOptions::declare(description);
  return description.lists_tables()
      .schemes({"postgres", "postgresql"})
      .optional<std::string>(
          "infer",
          "With `all`, the server first looks for infinite dates, NaN among decimals and arrays "
          "of several dimensions, and a column that has any is read as text. With `none`, they "
          "are bad rows. The default is `all` for a table, and `none` for a query, which `all` "
          "runs twice.")
      .choices({"all", "none"})
      .optional<std::int64_t>(
          "connections",
          "How many read a large table at once. By default one for each thread, and at most 4.")
      .example(
          R"({"url": "postgresql://localhost/shop", "query": "select * from orders where total > 100"})");
}

void PostgresSource::check(const Options& options, Services services) {
  Address::read(options, services);
  const auto [table, query] = tables::Selection::read(options);
  if (!table && !query && !options.has("tables")) throw mistake(R"(this needs "table", "tables" or "query")");
  if (table) TableName::parse(*table, name_limit);
  if (query) parse_query(*query, services);
  tables::CursorOptions::read(options);
  connections_of(options, services);
}

std::optional<Remembering> PostgresSource::remembers(const Options& options, Services services) {
  const auto cursor = tables::CursorOptions::read(options);
  if (!cursor) return std::nullopt;
  const auto table = tables::Selection::read(options).table;
  if (!table && options.has("tables")) return std::nullopt;  // Each of them does, once they are listed.
  return cursor->remembering(Address::read(options, services).lasting_name(),
                             table ? lasting_name(*table) : "");
}

std::shared_ptr<void> PostgresSource::list_tables(const Options& options, Services services,
                                                  const TableChoice& choice) {
  const Address address = Address::read(options, services);
  return tables::Snapshot::list(std::make_shared<PostgresSnapshot>(address, services),
                                PostgresSnapshot::place_of(address), options, choice);
}

PostgresSource::PostgresSource(const Options& options, SourceSetup& setup)
    : TableSource(setup.services()),
      notes_(setup),
      address_(Address::read(options, services_)),
      snapshot_(static_cast<PostgresSnapshot*>(
          join_snapshot(PostgresSnapshot::place_of(address_), options, setup))),
      most_connections_(connections_of(options, services_)) {
  const Client client = begin_reading();
  database_ = client.session().database;
  Catalog catalog(client);
  const auto [table, query] = tables::Selection::read(options);
  if (table) find_table(*table, catalog);
  if (query) statement_ = parse_query(*query, services_);
  find_columns(client, catalog);
  if (const auto cursor = tables::CursorOptions::read(options)) prepare_cursor(*cursor, setup);
  const bool has_money =
      std::ranges::any_of(types_, [](const PgType& type) { return type.holds(oid::money); });
  if (has_money) money_ = MoneyStyle::of_server(client);
  if (meets_row_security(client, statement_)) {
    notes_.add({.cause = "row security",
                .text = fmt::format("row security may hide some rows of {} from this user",
                                    table_ ? quote(table_->name) : "the query")});
  }
  const std::string infer = options.find<std::string>("infer").value_or(table ? "all" : "none");
  if (infer == "all") keep_misfits_as_text(client);
  if (!snapshot_) connection_->rollback(services_);
  if (address_.lent) connection_.reset();
  setup.set_schema(schema_);
  needs_ = needs_of(schema_, Use::Used);
}

void PostgresSource::find_columns(const Client& client, Catalog& catalog) {
  Result columns;
  try {
    columns = client.describe(statement_.sql, statement_.parameters);
  } catch (ServerError& error) {
    blame_sql(error, table_ ? "table" : "query");
    throw;
  }
  if (!table_ && columns.columns() == 0) {
    throw mistake("the query gives no columns").in_option("query");
  }
  for (int i = 0; i < columns.columns(); ++i) {
    oids_.push_back(PQftype(columns.get(), i));
    modifiers_.push_back(PQfmod(columns.get(), i));
    types_.push_back(catalog.type(oids_.back(), modifiers_.back()));
    schema_.push_back({PQfname(columns.get(), i), weir_type(types_.back())});
  }
  rename_repeats(schema_);
  readable_ = table_ ? readable_columns(client, *table_) : std::vector<bool>();
  readable_.resize(schema_.size(), true);
}

Client PostgresSource::begin_reading() {
  if (snapshot_) {
    connection_ = snapshot_->take_turn();
  } else {
    if (!connection_) connection_ = std::make_shared<ScopedConnection>(address_, services_);
    connection_->begin(services_);
    connection_->client(services_).run(reading_settings);
  }
  const Client client = connection_->client(services_);
  // These give a query or a view its meaning. For a table, they only spell what is read as text.
  if (table_ && !table_->is_view) {
    client.run("set local timezone = 'UTC'");
    if (money_ && money_->counts_as_c_does()) client.run("set local lc_monetary = 'C'");
  }
  return client;
}

void PostgresSource::find_table(const std::string& table, const Catalog& catalog) {
  table_ = catalog.find(TableName::parse(table, name_limit));
  if (!table_) throw tables::no_such_table(table, catalog.table_names());
  // A table that inherits from it is an output of its own, whose rows must not come twice.
  if (snapshot_) table_->sql = table_->own_rows();
  statement_.sql = "select * from " + table_->sql;
}

void PostgresSource::prepare_cursor(const tables::CursorOptions& options, const SourceSetup& setup) {
  cursor_.emplace(options, setup, names_of(schema_), table_ ? "" : with_parameters(statement_));
  cursor_->prepare(cursor_kind(types_[cursor_->column()]), tables::field_form(schema_));
}

void PostgresSource::narrow_to_cursor(const Client& client) try {
  const std::size_t column = cursor_->column();
  const std::string from =
      table_ ? table_->sql + " as q" : with_aliases("(" + statement_.sql + "\n)", schema_.size());
  const std::string name = table_ ? tables::sql_name(schema_[column].name) : column_alias(column);
  const tables::CursorTerms terms = cursor_terms(client, "q." + name, types_[column]);
  statement_.sql = cursor_->select(wanted_columns(), from, cursor_->condition(terms), terms);
  client.describe(statement_.sql, statement_.parameters);
  if (const auto count = cursor_->count_nulls(from, terms)) {
    cursor_->warn_of_nulls(client.run(*count, statement_.parameters).count(0, 0));
  }
} catch (ServerError& error) {
  blame_sql(error, "cursor");
  throw;
}

void PostgresSource::keep_misfits_as_text(const Client& client) {
  std::string condition;
  if (cursor_) {
    const std::size_t column = cursor_->column();
    condition = cursor_->condition(cursor_terms(client, column_alias(column), types_[column]));
  }
  const auto columns = table_ ? misfits_in_table(client, *table_, types_, readable_, condition)
                              : misfits_in_query(client, statement_, types_, condition);
  for (const std::size_t column : columns) {
    Field& field = schema_[column];
    notes_.add({.cause = "misfits",
                .text = fmt::format("the column {} is read as text, since it has values that no {} holds",
                                    quote(field.name), field.type.to_string()),
                .column = field.name});
    field.type = Type::native(types_[column].bare_name);
  }
}

void PostgresSource::start(const Needs& needs) {
  needs_ = needs;
  for (std::size_t i = 0; i < needs_.size(); ++i) {
    if (needs_[i].use == Use::Shown && !readable_[i]) needs_[i].use = Use::None;
  }
  notes_.start(schema_, needs);
  if (address_.lent) {
    keep_the_rest();  // It can do one thing at a time.
  } else {
    give_way_to_writers(database_, [this] { disconnect(); });
  }
}

std::string PostgresSource::wanted_columns() const {
  if (!table_) return "q.*";
  TextList columns;
  for (std::size_t i = 0; i < schema_.size(); ++i) {
    const bool is_wanted = needs_[i].use != Use::None || (cursor_ && readable_[i]);
    columns.push_back(is_wanted ? tables::sql_name(schema_[i].name) : "null");
  }
  return joined(columns, ", ");
}

void PostgresSource::start_statement() {
  const Client client = begin_reading();
  if (cursor_) {
    narrow_to_cursor(client);
  } else if (table_) {
    statement_.sql = fmt::format("select {} from {}", wanted_columns(), table_->sql);
  }
  if (can_copy()) {
    start_copy(client);
  } else {
    client.start_rows(statement_.sql, statement_.parameters);
  }
  started_ = true;
}

/// COPY takes no parameters, and a cursor and money need a row's text as it comes.
bool PostgresSource::can_copy() const {
  if (schema_.empty() || cursor_ || money_ || !statement_.parameters.empty()) return false;
  return table_ || is_plain_query(statement_);
}

void PostgresSource::start_copy(const Client& client) {
  TextList columns;
  for (std::size_t i = 0; i < schema_.size(); ++i) {
    const bool is_as_it_is = needs_[i].use == Use::None || has_binary_form(types_[i], schema_[i].type);
    // Unlike a cast, concat() spells any value as the server would send it.
    columns.push_back(
        is_as_it_is ? column_alias(i)
                    : fmt::format("case when num_nulls({0}) = 0 then concat({0}) end", column_alias(i)));
  }
  // Its locks last for the transaction, so the columns then stay as they are.
  check_columns(client.describe(statement_.sql, {}));
  binary_.emplace(schema_, types_, needs_);

  const auto query = [values = joined(columns, ", "), sql = statement_.sql,
                      width = schema_.size()](const std::string& condition) {
    const std::string rows = fmt::format("({}\n{}{})", sql, condition.empty() ? "" : "where ", condition);
    return fmt::format("select {} from {}", values, with_aliases(rows, width));
  };
  // The transaction of many tables is within a savepoint, from which no snapshot can be passed on.
  if (table_ && !snapshot_) ranges_ = PageRanges::start(client, address_, *table_, most_connections_, query);
  if (!ranges_) copy_.emplace(client, query(""));
}

tables::RawRows PostgresSource::fetch() {
  if (!started_) start_statement();
  if (!connection_) return {};
  if (!binary_) return fetch_selected();

  tables::RawRows rows = ranges_ ? ranges_->fetch() : copy_->fetch();
  if (rows.size() == 0) disconnect();
  return rows;
}

void PostgresSource::disconnect() {
  ranges_.reset();
  copy_.reset();
  connection_.reset();
}

tables::RawRows PostgresSource::fetch_selected() {
  tables::RawRows rows;
  const std::size_t most = services_.chunk_rows();
  while (rows.size() < most && rows.bytes.size() < split_bytes) {
    const Result row = connection_->client(services_).next_row();
    if (!row) {
      disconnect();
      break;
    }
    if (rows.size() == 0) check_columns(row);
    append_row(row, rows);
  }
  return rows;
}

void PostgresSource::append_row(const Result& row, tables::RawRows& rows) const {
  rows.start_row();
  for (int i = 0; i < std::ssize(schema_); ++i) {
    if (row.is_null(0, i)) {
      tables::append_raw_field(rows.bytes, std::nullopt);
    } else if (money_ && types_[i].holds(oid::money) && !types_[i].is_compound()) {
      tables::append_raw_field(rows.bytes, money_->from_server(row.view(0, i), types_[i]));
    } else {
      tables::append_raw_field(rows.bytes, row.view(0, i));
    }
  }
  if (row.columns() > std::ssize(schema_))
    tables::append_raw_field(rows.bytes, row.view(0, row.columns() - 1));
}

void PostgresSource::check_columns(const Result& row) const {
  bool same = row.columns() == std::ssize(oids_) + (cursor_ && cursor_->adds_rank() ? 1 : 0);
  for (int i = 0; same && i < std::ssize(oids_); ++i) {
    same = needs_[i].use == Use::None ||
           (PQftype(row.get(), i) == oids_[i] && PQfmod(row.get(), i) == modifiers_[i]);
  }
  if (!same) throw failure("the columns have changed since the run began");
}

}  // namespace weir::pg
