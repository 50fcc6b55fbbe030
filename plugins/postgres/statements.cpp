#include "postgres/statements.hpp"

#include "postgres/literals.hpp"
#include "postgres/types.hpp"
#include "tables/sql_script.hpp"
#include "text/number_text.hpp"

namespace weir::pg {
namespace {

constexpr auto npos = std::string_view::npos;

std::optional<std::string> text_of(const weir_value& value) {
  if (value.kind == WEIR_VALUE_NULL) return std::nullopt;
  if (value.kind == WEIR_VALUE_MAP) throw mistake("an object can't be a value in SQL");
  if (value.kind != WEIR_VALUE_LIST) {
    const std::string_view text = view_of(value.text);
    if (text.find('\0') != npos) throw mistake("PostgreSQL can't hold the NUL in " + quote(text));
    return std::string(text);
  }
  Buffer array;
  array.push('{');
  for (const auto& item : std::span(value.items, value.item_count)) {
    if (array.size() > 1) array.push(',');
    const auto text = text_of(item);
    if (text && item.kind != WEIR_VALUE_LIST) {
      write_element(array, *text);
    } else {
      array.append(text.value_or("NULL"));
    }
  }
  return std::string(array.view()) + '}';
}

/// The type that the value would have as a literal.
Oid type_of(const weir_value& value) {
  if (value.kind == WEIR_VALUE_BOOL) return oid::boolean;
  if (value.kind != WEIR_VALUE_NUMBER) return 0;
  const std::string_view text = view_of(value.text);
  const auto whole = text.find_first_of(".eE") == npos ? parse_int(text) : std::nullopt;
  if (!whole) return oid::numeric;
  return std::in_range<std::int32_t>(*whole) ? oid::int4 : oid::int8;
}

Parameter parameter_named(std::string_view name, const Options& params) {
  const weir_value& value = params.parameter(name);
  return {text_of(value), type_of(value)};
}

}  // namespace

std::vector<Statement> parse_statements(std::string_view sql, const Options& params) {
  std::vector<Statement> statements;
  for (const tables::ScriptStatement& written : tables::split_script(sql)) {
    Statement& statement = statements.emplace_back();
    statement.sql = written.filled([&](const std::string& name) {
      statement.parameters.push_back(parameter_named(name, params));
      return "$" + std::to_string(statement.parameters.size());
    });
  }
  return statements;
}

void blame_sql(ServerError& error, std::string_view option) {
  const bool is_the_databases_doing =
      error.state == sqlstate::no_such_table || error.state == sqlstate::not_allowed;
  error.option = option;
  if (error.state.starts_with("42") && !is_the_databases_doing) error.fault = Fault::Mistake;
}

}  // namespace weir::pg
