#include "duckdb/source.hpp"

#include "duckdb/catalog.hpp"
#include "tables/columns.hpp"
#include "tables/default_value.hpp"
#include "tables/names.hpp"
#include "tables/user_sql.hpp"

namespace weir::duck {
namespace {

TextList user_tables(Connection& connection, bool with_views) {
  TextList names;
  for (const auto& [name, is_view] : list_relations(connection)) {
    if (!tables::is_own_table(name.name) && (with_views || !is_view)) names.push_back(option_of(name));
  }
  return names;
}

std::string only_table(Connection& connection) {
  return tables::only_table(user_tables(connection, false), user_tables(connection, true),
                            connection.engine().name());
}

std::string query_for(Connection& connection, const std::string& table) {
  const auto found = find_relation(connection, parse_table_name(table));
  if (!found) throw tables::no_such_table(table, user_tables(connection, true));
  return "SELECT * FROM " + full_sql(connection, found->name);
}

tables::CursorTerms cursor_terms(const std::string& column, const ColumnType& type) {
  const Kind kind = type.natural.kind();
  if (type.natural.is_nested() || kind == Kind::Binary || kind == Kind::Json) {
    throw mistake("a column of the type " + type.natural.to_string() + " can't be a cursor")
        .in_option("cursor")
        .with_hint("a \"query\" can give a part of it");
  }
  // A quoted value takes the column's type. That suits a float, but a lag may take an integer out of range.
  const bool is_exact_number = kind == Kind::Int || kind == Kind::Decimal;
  const auto spell = [is_exact_number](const std::string& value) {
    return is_exact_number && tables::is_sql_number(value) ? value : literal(value);
  };
  // An enum is sorted by its members' numbers, but compared as text.
  return {.column = type.id == TypeId::Enum ? "CAST(" + column + " AS VARCHAR)" : column, .literal = spell};
}

}  // namespace

Description DuckSource::describe() {
  Description description("duckdb",
                          "Reads a table or a query of a DuckDB database.\n"
                          "The file is opened read-only, and the query reads no other. A database with one "
                          "table needs neither `table` nor `query`.");
  Location::declare(description, "The database file.");
  tables::Selection::declare(description, "The table or view to read, as `name` or `schema.name`.",
                             "A SELECT to read. `:name` in it is a parameter of the job, as a value.");
  tables::CursorOptions::declare(description);
  return description.lists_tables().example(R"({"path": "shop.duckdb", "table": "orders"})");
}

void DuckSource::check(const Options& options, Services services) {
  Location::read(options);
  tables::CursorOptions::read(options);
  const auto [table, query] = tables::Selection::read(options);
  if (table) parse_table_name(*table);
  if (query) read_query(options, services);
}

std::optional<Remembering> DuckSource::remembers(const Options& options, Services services) {
  const auto cursor = tables::CursorOptions::read(options);
  if (!cursor) return std::nullopt;
  const Location location = Location::read(options);
  auto [table, query] = tables::Selection::read(options);
  if (!table && options.has("tables")) return std::nullopt;  // Each of them does, once they are listed.
  if (!table && !query) {
    Reading reading(location, services);
    table = only_table(reading.connection);
  }
  return cursor->remembering(location.file,
                             table ? tables::fold_case(option_of(parse_table_name(*table))) : "");
}

std::shared_ptr<void> DuckSource::list_tables(const Options& options, Services services,
                                              const TableChoice& choice) {
  const Location location = Location::read(options);
  return tables::Snapshot::list(std::make_shared<DuckSnapshot>(location, services), location.identity(),
                                options, choice);
}

DuckSource::DuckSource(const Options& options, SourceSetup& setup)
    : TableSource(setup.services()),
      location_(Location::read(options)),
      reading_(std::make_unique<Reading>(location_, services_)) {
  file_ = location_.name;
  join_snapshot(location_.identity(), options, setup);
  Connection& connection = reading_->connection;
  const auto [table, query] = tables::Selection::read(options);
  query_ =
      query ? read_query(options, services_) : query_for(connection, table ? *table : only_table(connection));
  const std::vector<ResultColumn> columns =
      query ? describe_query(connection, query_) : connection.describe(query_);
  schema_ = schema_of(columns);
  if (const auto cursor = tables::CursorOptions::read(options)) {
    cursor_.emplace(*cursor, setup, names_of(schema_), query ? query_ : "");
    narrow_to_cursor(columns[cursor_->column()].type);
  }
  setup.set_schema(schema_);
  needs_ = needs_of(schema_, Use::Used);
}

void DuckSource::narrow_to_cursor(const ColumnType& type) {
  const tables::CursorTerms terms = cursor_terms(place_name(cursor_->column()), type);
  cursor_->prepare(tables::CursorKind::of(type.natural), tables::field_form(schema_));
  const std::string from = as_table(query_, schema_.size());
  query_ = cursor_->select("*", from, cursor_->condition(terms), terms);
  count_of_nulls_ = cursor_->count_nulls(from, terms);
}

void DuckSource::start(const Needs& needs) {
  needs_ = needs;
  give_way_to_writers(location_.identity(), [this] { let_go(); });
}

void DuckSource::let_go() {
  rows_.reset();
  reading_.reset();
}

tables::RawRows DuckSource::fetch() {
  if (!reading_) return {};
  if (!rows_) {
    if (count_of_nulls_) cursor_->warn_of_nulls(std::stoull(reading_->connection.value(*count_of_nulls_)));
    rows_.emplace(reading_->connection, query_, cursor_ ? Needs() : needs_, services_);
  }
  tables::RawRows rows = rows_->fetch();
  if (rows.size() == 0) let_go();
  return rows;
}

}  // namespace weir::duck
