#include "mysql/source.hpp"

#include <fmt/core.h>

#include "chunks/unique_names.hpp"
#include "mysql/cursor_terms.hpp"
#include "mysql/script.hpp"
#include "mysql/snapshot.hpp"
#include "tables/raw_fields.hpp"
#include "tables/user_sql.hpp"
#include "text/pieces.hpp"

namespace weir::my {
namespace {

constexpr std::size_t split_bytes = std::size_t{256} << 10;

std::string parse_query(const std::string& sql, Services services, bool has_backslash_escapes = true) {
  const TextList statements =
      for_option("query", [&] { return parse_script(sql, services.params(), has_backslash_escapes); });
  if (statements.size() != 1) throw mistake("a query is one statement").in_option("query");
  return statements.front();
}

std::string select_from(const TableName& table, const TextList& values) {
  return fmt::format("select {} from {}", joined(values, ", "), backquoted(table));
}

}  // namespace

Description MySqlSource::describe() {
  Description description(
      "mysql",
      "Reads a table or a query from MySQL or MariaDB.\n"
      "The rows stream from one snapshot, in a read-only transaction whose time zone is UTC.");
  Address::declare(description);
  tables::Selection::declare(description, "The table or view to read, as `name` or `database.name`.",
                             "In place of `table`: a statement that gives rows. `:name` is a parameter.");
  tables::CursorOptions::declare(description);
  return description.lists_tables()
      .schemes({"mysql", "mariadb"})
      .option<std::string>("zero_dates",
                           "What a date of all zeros is: `fail` makes its row bad, `null` reads it as null.",
                           "fail")
      .choices({"fail", "null"})
      .example(R"({"url": "mysql://localhost/shop", "query": "select * from orders where total > 100"})");
}

void MySqlSource::check(const Options& options, Services services) {
  Address::read(options);
  const auto [table, query] = tables::Selection::read(options);
  if (!table && !query && !options.has("tables")) throw mistake(R"(this needs "table", "tables" or "query")");
  tables::CursorOptions::read(options);
  if (table) TableName::parse(*table, name_limit);
  if (query) parse_query(*query, services);
}

std::optional<Remembering> MySqlSource::remembers(const Options& options, Services /*services*/) {
  const auto cursor = tables::CursorOptions::read(options);
  if (!cursor) return std::nullopt;
  const auto table = tables::Selection::read(options).table;
  if (!table && options.has("tables")) return std::nullopt;  // Each of them does, once they are listed.
  const Address address = Address::read(options);
  return cursor->remembering(address.lasting_name(), table ? address.lasting_name(*table) : "");
}

std::shared_ptr<void> MySqlSource::list_tables(const Options& options, Services services,
                                               const TableChoice& choice) {
  const Address address = Address::read(options);
  return tables::Snapshot::list(std::make_shared<MySqlSnapshot>(address, services),
                                MySqlSnapshot::place_of(address), options, choice);
}

MySqlSource::MySqlSource(const Options& options, SourceSetup& setup)
    : TableSource(setup.services()), nulls_zero_dates_(options.get<std::string>("zero_dates") == "null") {
  const Address address = Address::read(options);
  const auto* snapshot =
      static_cast<MySqlSnapshot*>(join_snapshot(MySqlSnapshot::place_of(address), options, setup));
  reading_ = snapshot ? snapshot->reading() : std::make_shared<Reading>(address, services_);
  Connection& connection = reading_->take_turn();
  server_ = connection.server().place;
  const auto [table, query] = tables::Selection::read(options);
  if (table) find_table(connection, *table);
  if (query) query_ = parse_query(*query, services_, connection.has_backslash_escapes());
  find_columns(connection);
  if (const auto cursor = tables::CursorOptions::read(options)) {
    cursor_.emplace(*cursor, setup, names_of(schema_), table_ ? "" : query_);
    cursor_->prepare(cursor_kind(sent_types_[cursor_->column()]), tables::field_form(schema_));
  }
  setup.set_schema(schema_);
  needs_ = needs_of(schema_, Use::Used);
}

void MySqlSource::find_table(Connection& connection, const std::string& table) {
  connection.run("set sql_mode = ''");
  const Catalog catalog(connection);
  const TableName name = catalog.resolve(table);
  const auto found = catalog.find(name);
  if (!found) throw tables::no_such_table(table, catalog.table_names(name.schema));
  table_ = found->name;
  TextList columns;  // A star would leave out those that are invisible.
  for (const CatalogColumn& column : catalog.columns(*table_)) columns.push_back(backquoted(column.name));
  query_ = select_from(*table_, columns);
}

void MySqlSource::find_columns(Connection& connection) try {
  const std::vector<ResultColumn> columns = Rows(connection, query_).columns();
  if (columns.empty()) throw mistake("the query gives no columns").in_option("query");
  const Catalog catalog(connection);
  for (const ResultColumn& column : columns) {
    sent_types_.push_back(column.type);
    const bool is_utc =
        column.type.family == Family::DateTime && catalog.holds_utc(column.table, column.own_name);
    schema_.push_back({column.name, is_utc ? Kind::TimestampTz : column.type.natural()});
  }
  rename_repeats(schema_);
} catch (ServerError& error) {
  blame_sql(error, table_ ? "table" : "query");
  throw;
}

void MySqlSource::start(const Needs& needs) {
  needs_ = needs;
  give_way_to_writers(server_, [this] { reading_.reset(); });
}

TextList MySqlSource::wanted_columns() const {
  TextList values;
  for (std::size_t i = 0; i < schema_.size(); ++i) {
    values.push_back(needs_[i].use == Use::None ? "null" : backquoted(schema_[i].name));
  }
  return values;
}

void MySqlSource::narrow_to_cursor() try {
  // A query's columns may have one name twice, which a subquery may not.
  TextList names;
  for (std::size_t i = 0; i < schema_.size(); ++i)
    names.push_back(table_ ? backquoted(schema_[i].name) : fmt::format("c{}", i));
  const std::string columns = joined(names, ", ");
  const std::string from =
      table_ ? backquoted(*table_)
             : fmt::format("(with _weir_rows ({}) as ({}\n) select * from _weir_rows) as q", columns, query_);
  const tables::CursorTerms terms = cursor_terms(names[cursor_->column()], sent_types_[cursor_->column()]);
  query_ = cursor_->select(columns, from, cursor_->condition(terms), terms);
  if (const auto count = cursor_->count_nulls(from, terms)) {
    cursor_->warn_of_nulls(std::stoull(reading_->take_turn().value(*count)));
  }
} catch (ServerError& error) {
  blame_sql(error, "cursor");
  throw;
}

void MySqlSource::start_statement() {
  has_started_ = true;
  if (cursor_) {
    narrow_to_cursor();
  } else if (table_) {
    query_ = select_from(*table_, wanted_columns());
  }
  rows_ = reading_->start(query_, nulls_zero_dates_);
  check_columns(rows_.lock()->columns());
}

void MySqlSource::check_columns(std::span<const ResultColumn> columns) const {
  // JSON loses its mark on its way through a sort.
  const auto kind_of = [](const ColumnType& type) {
    return type.family == Family::Json ? Kind::Text : type.natural().kind();
  };
  const std::size_t expected = schema_.size() + (cursor_ && cursor_->adds_rank() ? 1 : 0);
  if (columns.size() != expected) throw failure("the columns have changed since the run began");
  for (std::size_t i = 0; i < schema_.size(); ++i) {
    if (needs_[i].use == Use::None || kind_of(columns[i].type) == kind_of(sent_types_[i])) continue;
    throw failure(fmt::format("the server announced {}, and then sent {}",
                              sent_types_[i].natural().to_string(), columns[i].type.natural().to_string()))
        .in_column(schema_[i].name)
        .with_hint("if its table was just altered, run this again; if a query computes it, cast it there");
  }
}

tables::RawRows MySqlSource::fetch() {
  if (!reading_) return {};
  if (!has_started_) start_statement();
  tables::RawRows rows;
  const bool has_more = fetch_into(rows);
  if (!has_more) reading_.reset();
  return rows;
}

bool MySqlSource::fetch_into(tables::RawRows& rows) const {
  const std::shared_ptr<Rows> coming = rows_.lock();
  if (!coming) throw bug("a table was read on after another had taken its turn");
  const std::size_t most = services_.chunk_rows();
  while (rows.size() < most && rows.bytes.size() < split_bytes) {
    if (!coming->fetch(rows)) return false;
  }
  return true;
}

}  // namespace weir::my
