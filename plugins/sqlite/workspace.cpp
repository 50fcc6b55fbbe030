#include "sqlite/workspace.hpp"

#include <fmt/core.h>

#include "sqlite/complaint.hpp"
#include "sqlite/phrases.hpp"
#include "sqlite/query.hpp"
#include "sqlite/unions.hpp"
#include "tables/columns.hpp"
#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::sqlite {
namespace {

/// A decimal's column is REAL, since NUMERIC would hold 5.00 as an integer, and half of that is 2.
const char* affinity_for(const Type& type) {
  switch (type.kind()) {
    case Kind::Bool:
    case Kind::Int:
      return "INTEGER";
    case Kind::Decimal:
      return type.scale() == 0 ? "NUMERIC" : "REAL";
    case Kind::Float:
      return "REAL";
    case Kind::Binary:
      return "BLOB";
    default:
      return "TEXT";
  }
}

bool has_given_texts(std::string_view sql) {
  const std::vector<Phrase> tokens = tokens_of(sql);
  return std::any_of(tokens.begin(), tokens.end(), [](const Phrase& token) {
    return token.form == Phrase::Form::String || token.form == Phrase::Form::Parameter;
  });
}

/// While one of these lives, it lists the columns of one table that prepared statements read.
class ReadColumns {
 public:
  ReadColumns(sqlite3* handle, std::string table) : handle_(handle), table_(std::move(table)) {
    sqlite3_set_authorizer(handle, note, this);
  }
  ReadColumns(const ReadColumns&) = delete;
  ReadColumns& operator=(const ReadColumns&) = delete;
  ~ReadColumns() { sqlite3_set_authorizer(handle_, nullptr, nullptr); }

  TextList names;

 private:
  static int note(void* context, int action, const char* table, const char* column, const char* /*database*/,
                  const char* /*view*/) noexcept {
    auto& self = *static_cast<ReadColumns*>(context);
    if (action == SQLITE_READ && table == self.table_) self.names.emplace_back(column);
    return SQLITE_OK;
  }

  sqlite3* handle_;
  std::string table_;
};

}  // namespace

Workspace::Workspace(std::vector<SideInput> inputs, std::string sql, Services services)
    : services_(services),
      sql_(std::move(sql)),
      has_given_texts_(has_given_texts(sql_)),
      connection_({}, Access::Write, services) {
  define_by_value(connection_, rounded_);
  // Nothing here outlives the run, so one transaction that is never committed will do, with no journal.
  for (const char* setting :
       {"PRAGMA page_size = 16384", "PRAGMA cache_size = -16384", "PRAGMA journal_mode = OFF", "BEGIN"}) {
    connection_.execute(setting);
  }
  for (auto& [name, schema] : inputs) tables_.push_back({std::move(name), std::move(schema)});
  for (Table& table : tables_) create(table);
}

Ordering Workspace::ordering_of(const Type& type) const {
  // Timestamps are in order by their bytes, which is quicker, unless they meet one that is spelt otherwise.
  const auto has_zoned_column = [](const Table& table) {
    return std::any_of(table.schema.begin(), table.schema.end(),
                       [](const Field& field) { return is_zoned(field.type); });
  };
  const bool may_meet_others =
      has_given_texts_ || std::any_of(tables_.begin(), tables_.end(), has_zoned_column);
  return type.kind() == Kind::Timestamp && !may_meet_others ? Ordering() : Ordering::of(type);
}

void Workspace::create(Table& table) {
  if (TableInfo::find(connection_, table.name)) {
    throw mistake("there is already a table " + quote(table.name)).in_option("with");
  }
  tables::check_names_differ(table.schema, "SQLite");
  tables::check_width(table.schema.size(), "SQLite", connection_.limit(SQLITE_LIMIT_COLUMN));
  TextList columns;
  std::vector<ColumnRule> rules;
  for (const auto& [name, type] : table.schema) {
    const Ordering ordering = ordering_of(type);
    columns.push_back(fmt::format("{} {}({}) COLLATE {}", tables::sql_name(name), affinity_for(type),
                                  types_.size(), ordering.collation()));
    if (ordering.is_by_value()) orderings_.emplace(tables::fold_case(name), ordering);
    if (affinity_of(affinity_for(type)) == Affinity::Text) text_columns_.insert(tables::fold_case(name));
    rules.push_back({std::nullopt, affinity_of(affinity_for(type))});
    types_.push_back(type);
  }
  if (columns.empty()) columns.emplace_back("empty");  // A table must have one.
  connection_.execute(
      fmt::format("CREATE TABLE {} ({})", tables::sql_name(table.name), joined(columns, ", ")));
  const tables::Mapping mapping{.columns = names_of(table.schema)};
  table.encoder.emplace(mapping.columns, std::move(rules));
  table.inserter.emplace(connection_, *TableInfo::find(connection_, table.name), mapping);
}

Statement Workspace::prepare() try {
  ReadColumns read(connection_.raw(), tables_.front().name);
  Statement query = prepare_query(connection_, sql_, services_.params());
  // SQLite doesn't report the columns that these joins compare.
  const std::string words = tables::fold_case(sql_);
  if (words.find("using") == std::string::npos && words.find("natural") == std::string::npos) {
    read_ = std::move(read.names);
    std::sort(read_->begin(), read_->end());
  }
  return query;
} catch (Error& error) {
  error.fault = Fault::Mistake;
  if (error.hint.empty()) error.hint = hint_for_missing_name();
  throw;
}

Statement Workspace::prepare_to_run() {
  const std::string apart = with_unions_kept_apart(sql_, connection_, text_columns_);
  try {
    return prepare_query(connection_, exact_query(apart, orderings_).value_or(apart), services_.params());
  } catch (Error& error) {
    error.fault = Fault::Mistake;
    error.hint = "give each computed column of a subquery a name, with AS";
    throw;
  }
}

std::string Workspace::hint_for_missing_name() const {
  const Complaint complaint(connection_);
  if (complaint.missing.empty()) return {};
  const bool of_table = complaint.about == Complaint::About::MissingTable;
  TextList known;
  for (const auto& table : tables_) {
    const TextList names = of_table ? TextList{table.name} : names_of(table.schema);
    known.insert(known.end(), names.begin(), names.end());
  }
  return suggest(complaint.missing, known);
}

bool Workspace::reads(const std::string& column) const {
  return !read_ || std::binary_search(read_->begin(), read_->end(), column);
}

std::optional<Type> Workspace::type_of(const Statement& query, int column) const {
  const char* declared = sqlite3_column_decltype(query.raw(), column);
  const char* open = declared ? std::strchr(declared, '(') : nullptr;
  return open ? std::optional(types_.at(std::stoul(open + 1))) : std::nullopt;
}

void Workspace::insert(std::size_t table, const Chunk& chunk, TransformOutput& out) {
  tables::RowFaults faults;
  Column records = tables_[table].encoder->pack(chunk, faults);
  for (const auto& [row, fault] : faults) out.reject(row, fault.why);
  if (!faults.empty()) records = take(records, faults.good_rows(chunk.rows));
  tables_[table].inserter->write(records, [](std::size_t, const Error& why) { throw failure(why.message); });
}

std::vector<Storage> Workspace::try_out(Statement& query) {
  for (const auto& table : tables_) {
    const TextList ones(std::max<std::size_t>(1, table.schema.size()), "1");
    connection_.execute(
        fmt::format("INSERT INTO {} VALUES ({})", tables::sql_name(table.name), joined(ones, ",")));
  }
  constexpr int patience = 1'000'000;  // Instructions; a query can go on for ever.
  sqlite3_progress_handler(connection_.raw(), patience, [](void*) { return 1; }, nullptr);
  std::vector<Storage> storages(static_cast<std::size_t>(query.columns()), Storage::Null);
  if (sqlite3_step(query.raw()) != SQLITE_ROW) return storages;
  for (int column = 0; column < query.columns(); ++column) storages[column] = query.value(column).storage;
  return storages;
}

}  // namespace weir::sqlite
