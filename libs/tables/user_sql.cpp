#include "tables/user_sql.hpp"
#include "tables/names.hpp"

namespace weir::tables {

void Selection::declare(Description& description, const char* table_help, const char* query_help) {
  description.optional<std::string>("table", table_help).optional<std::string>("query", query_help).code();
}

Selection Selection::read(const Options& options) {
  if (!options.has("query")) return {.table = options.find<std::string>("table")};
  if (options.has("table")) throw mistake("\"table\" and \"query\" can't both be given").in_option("query");
  return {.query = read_sql(options, "query")};
}

std::string only_table(const TextList& tables, const TextList& with_views, const std::string& file) {
  if (with_views.empty()) throw failure("the database has no tables").in_file(file);
  if (tables.size() == 1) return tables.front();
  throw mistake(R"(the option "table" or "query" must say what to read)")
      .in_file(file)
      .with_hint("the database has " + show_names(with_views));
}

Error no_such_table(const std::string& name, const TextList& known) {
  return failure("there is no table " + quote(name)).in_option("table").with_hint(suggest(name, known));
}

void declare_script(Description& description, const char* help) {
  description.option<std::string>("sql", help).code().has_effects();
}

std::string read_sql(const Options& options, const char* option) {
  auto sql = options.get<std::string>(option);
  if (sql.find('\0') != std::string::npos) throw mistake("SQL can't hold a NUL").in_option(option);
  return sql;
}

}  // namespace weir::tables
