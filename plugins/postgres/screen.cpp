#include "postgres/screen.hpp"

#include <fmt/core.h>

#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::pg {
namespace {

// Given a table and a name, each of these gives a row for each column that is tested: its name, and the
// condition that a bad row meets.

constexpr const char* not_null_test =
    "select $2::text, format('num_nulls(s.%I) = 1', $2::text) where $1::oid > 0";

constexpr const char* check_test = R"(
  select attname, format('(%s) is false', pg_get_expr(conbin, conrelid))
  from pg_constraint left join pg_attribute on attrelid = conrelid and attnum = any(conkey)
  where conrelid = $1 and conname = $2 and contype = 'c')";

constexpr const char* unique_test = R"(
  select attname, format('%s and (row_number() over (partition by %s order by weir_row) > 1 '
                         'or exists (select from %s as t where %s offset 0))',
                         string_agg(format('num_nulls(s.%I) = 0', attname), ' and ') over (),
                         string_agg(format('s.%I', attname), ', ') over (), indrelid::regclass,
                         string_agg(format('t.%1$I = s.%1$I', attname), ' and ') over ())
  from pg_index join pg_class on pg_class.oid = indexrelid
    join pg_attribute on attrelid = indrelid and attnum = any(indkey[0:indnkeyatts - 1])
  where indrelid = $1 and relname = $2 and indisunique and indexprs is null and indpred is null)";

constexpr const char* foreign_key_test = R"(
  select own.attname, format('%s and not exists (select from %s as t where %s offset 0)',
                             string_agg(format('num_nulls(s.%I) = 0', own.attname), ' and ') over (),
                             confrelid::regclass,
                             string_agg(format('t.%I = s.%I', other.attname, own.attname), ' and ') over ())
  from pg_constraint, unnest(conkey, confkey) as pair(own_number, other_number), pg_attribute own, pg_attribute other
  where conrelid = $1 and conname = $2 and contype = 'f' and confrelid <> conrelid
    and (own.attrelid, own.attnum) = (conrelid, own_number) and (other.attrelid, other.attnum) = (confrelid, other_number))";

const char* test_query_for(std::string_view state) {
  if (state == sqlstate::is_null) return not_null_test;
  if (state == sqlstate::check_fails) return check_test;
  if (state == sqlstate::key_exists) return unique_test;
  return state == sqlstate::foreign_key_fails ? foreign_key_test : nullptr;
}

}  // namespace

Screen::Screen(Client client, Relation table, TextList columns, std::vector<PgType> types, CopyFormat format)
    : client_(client),
      table_(std::move(table)),
      columns_(std::move(columns)),
      types_(std::move(types)),
      format_(format) {}

void Screen::learn(const ServerError& refusal) {
  if (!test_query_for(refusal.state)) return;
  const Broken broken{refusal.state,
                      refusal.state == sqlstate::is_null ? refusal.column : refusal.constraint};
  const bool is_new = known_.insert(broken).second;
  if (is_new) news_.push_back(broken);
}

std::optional<Screen::Test> Screen::test_of(const Broken& broken) const {
  const Result found =
      client_.run(test_query_for(broken.state), {{std::to_string(table_.oid)}, {broken.name}});
  if (found.rows() == 0) return std::nullopt;
  Test test{.condition = found.text(0, 1), .compares_rows = broken.state == sqlstate::key_exists};
  for (int row = 0; row < found.rows(); ++row) {
    const auto column = std::ranges::find(columns_, found.view(row, 0));
    if (column == columns_.end()) return std::nullopt;
    test.fields.push_back(column - columns_.begin());
  }
  return test;
}

/// Each field goes as one array. Gives the numbers of the bad rows, from 1.
Result Screen::run(const Test& test, std::span<const Column> rows) const {
  Parameters arrays;
  TextList sources;
  TextList aliases;
  TextList values;
  for (const std::size_t field : test.fields) {
    const PgType& type = types_[field];
    const bool is_text = format_ == CopyFormat::Text;
    arrays.push_back(
        {.text = field_array(rows, field, format_, is_text ? oid::text : type.oid), .is_binary = true});
    sources.push_back(fmt::format("${}::{}[]", arrays.size(), is_text ? "text" : type.name));
    aliases.push_back(fmt::format("c{}", field));
    values.push_back(fmt::format("c{}::{} as {}", field, type.name, tables::sql_name(columns_[field])));
  }
  return client_.run(
      fmt::format("select weir_row from (select weir_row, {} as is_bad from (select weir_row, {} "
                  "from unnest({}) with ordinality as u({}, weir_row)) as s) as tested where is_bad",
                  test.condition, joined(values, ", "), joined(sources, ", "), joined(aliases, ", ")),
      arrays);
}

tables::Suspects Screen::suspects(std::span<const Column> rows) {
  for (const Broken& broken : std::exchange(news_, {})) {
    if (auto test = test_of(broken)) tests_.push_back(std::move(*test));
  }

  tables::Suspects suspects;
  for (auto test = tests_.begin(); test != tests_.end();) {
    client_.run("savepoint weir_screen; set local jit = off");
    try {
      const Result bad = run(*test, rows);
      for (int i = 0; i < bad.rows(); ++i) suspects[bad.count(i, 0) - 1].repeats_a_key |= test->compares_rows;
      ++test;
    } catch (const ServerError&) {
      test = tests_.erase(test);  // As for want of a privilege. The rows are found without it.
    }
    client_.run("rollback to weir_screen; release weir_screen");
  }
  return suspects;
}

}  // namespace weir::pg
