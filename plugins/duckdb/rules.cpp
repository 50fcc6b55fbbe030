// The queries read `staged`, the rows as they come, and `future`, those that they would leave in the table.
#include "duckdb/rules.hpp"

#include <fmt/core.h>

#include "duckdb/encoder.hpp"
#include "tables/clauses.hpp"
#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::duck {
namespace {

using tables::Action;
using tables::sql_name;

std::string given_value(const CatalogColumn& target, std::size_t index) {
  return fmt::format("CAST({} AS {})", Offer::value(index), declaration_of(target.type.natural));
}

/// The condition that a value goes into its column unchanged, though perhaps in another spelling.
std::string fits_unchanged(const CatalogColumn& target, std::size_t index) {
  const std::string given = given_value(target, index);
  const std::string stored = fmt::format("TRY_CAST({} AS {})", given, target.declaration);
  if (target.type.id == TypeId::Uuid || target.type.id == TypeId::Interval) return stored + " IS NOT NULL";
  if (target.type.id == TypeId::Time)
    return fmt::format("starts_with(strftime(DATE '2000-01-01' + {}, '%H:%M:%S.%f000'), {})", stored, given);
  return fmt::format("TRY_CAST({} AS {}) IS NOT DISTINCT FROM {}", stored,
                     declaration_of(target.type.natural), given);
}

std::string pairs(const TextList& left, const TextList& right, std::string_view pattern) {
  TextList all;
  for (std::size_t i = 0; i < left.size(); ++i)
    all.push_back(fmt::format(fmt::runtime(pattern), sql_name(left[i]), sql_name(right[i])));
  return joined(all, " AND ");
}

bool is_among(const TextList& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

Rules::Rules(const DuckTable& table, const tables::Mapping& mapping)
    : table_(table),
      mapping_(mapping),
      targets_(targets_of(table.info(), mapping)),
      is_stored_(mapping.key.empty() ? "false" : "t." + sql_name(mapping.key.front()) + " IS NOT NULL") {
  add_column_rules();
  for (const CatalogIndex& index : table.info().indexes) {
    const bool is_the_key = !mapping.key.empty() && std::ranges::is_permutation(index.columns, mapping.key);
    if (index.is_unique && !is_the_key) add_unique_rule(index);
  }
  add_key_rules();
}

std::string Rules::staged(const Offer& offer) const {
  TextList values{row_number};
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const CatalogColumn& target = targets_[i];
    values.push_back(fmt::format("CAST({} AS {}) AS {}", given_value(target, i), target.declaration,
                                 sql_name(target.name)));
  }
  return fmt::format("(SELECT {} FROM {})", joined(values, ", "), offer.sql());
}

void Rules::add_column_rules() {
  for (const CatalogColumn& column : table_.info().columns) {
    const bool has_default = !column.default_sql.empty() && !is_among(mapping_.columns, column.name);
    if (!column.is_not_null || has_default || is_among(mapping_.key, column.name)) continue;
    constraints_.push_back(
        {fmt::format("SELECT {} FROM future WHERE {} IS NULL", row_number, sql_name(column.name)),
         bad_row("the column is NOT NULL, and the value is null").in_column(column.name)});
  }
  for (const std::string& check : table_.info().checks) {
    const std::string alias = sql_name(table_.info().relation.name.name);
    constraints_.push_back(
        {fmt::format("SELECT {} FROM future AS {} WHERE NOT ({})", row_number, alias, check),
         bad_row("the row breaks the constraint CHECK " + check)});
  }
}

void Rules::add_unique_rule(const CatalogIndex& index) {
  // Both sides get the terms, and the key by which an upsert knows its own row.
  TextList values;
  TextList terms;
  TextList key;
  for (const std::string& term : index.terms) {
    terms.push_back(fmt::format("_weir_term{}", terms.size()));
    values.push_back(term + " AS " + terms.back());
  }
  if (mapping_.action == Action::Upsert) key = mapping_.key;
  for (const std::string& column : key) values.push_back(sql_name(column));
  const std::string columns = joined(values, ", ");
  const std::string wanted = fmt::format("(SELECT {}, {} FROM future)", row_number, columns);
  const std::string is_another = key.empty() ? "" : "(" + pairs(key, key, "o.{} = f.{}") + ") IS NOT TRUE";

  const Error why =
      bad_row(fmt::format("another row has the same {}, which must be unique", joined(index.terms, ", ")));
  constraints_.push_back(
      {fmt::format("SELECT {} FROM {} AS f JOIN (SELECT {} FROM {}) AS o ON {}", row_number, wanted, columns,
                   table_.sql, tables::all_of({pairs(terms, terms, "o.{} = f.{}"), is_another})),
       why});
  constraints_.push_back(
      {fmt::format(
           "SELECT {0} FROM {1} WHERE {2} QUALIFY row_number() OVER (PARTITION BY {3} ORDER BY {0}) > 1",
           row_number, wanted, tables::sql_names(terms, "{0} IS NOT NULL", " AND "),
           tables::sql_names(terms)),
       why});
}

void Rules::add_key_rules() {
  Connection& connection = table_.connection();
  for (const CatalogKey& key : table_.info().own_keys) {
    constraints_.push_back(
        {fmt::format("SELECT f.{} FROM future AS f ANTI JOIN {} AS p ON {} WHERE {}", row_number,
                     full_sql(connection, key.parent), pairs(key.columns, key.parent_columns, "f.{} = p.{}"),
                     tables::sql_names(key.columns, "f.{0} IS NOT NULL", " AND ")),
         bad_row(fmt::format("the foreign key on {} finds no row in the table {}",
                             tables::show_names(key.columns), quote(option_of(key.parent))))});
  }
  if (!mapping_.marks_deletes) return;
  const tables::Clauses row(table_, mapping_, "s");
  for (const CatalogKey& key : table_.info().keys_to_it) {
    constraints_.push_back(
        {fmt::format("SELECT s.{} FROM staged AS s JOIN {} AS t ON {} SEMI JOIN {} AS c ON {}", row_number,
                     table_.sql, tables::all_of({row.same_key(), row.is_newer(), row.deletes()}),
                     full_sql(connection, key.child), pairs(key.columns, key.parent_columns, "c.{} = t.{}")),
         bad_row("a foreign key of the table " + quote(option_of(key.child)) + " refers to the row")});
  }
}

std::string Rules::future_value(std::size_t place) const {
  const CatalogColumn& column = table_.info().columns[place];
  const std::string name = sql_name(column.name);
  const bool is_upsert = mapping_.action == Action::Upsert;
  if (mapping_.action == Action::AddVersion && column.name == mapping_.columns.back()) return "NULL";
  if (is_among(mapping_.columns, column.name))
    return is_upsert && mapping_.keeps_on_null ? fmt::format("coalesce(s.{0}, t.{0})", name) : "s." + name;
  // Drawing the next number would use it up. A null breaks no rule that is checked here.
  const bool is_known =
      !column.default_sql.empty() && column.default_sql.find("nextval(") == std::string::npos;
  std::string fresh = is_known ? column.default_sql : "NULL";
  if (!is_upsert) return fresh;
  return fmt::format("CASE WHEN {} THEN t.{} ELSE CAST({} AS {}) END", is_stored_, name, fresh,
                     column.declaration);
}

std::string Rules::future_rows() const {
  TextList values{std::string("s.") + row_number};
  const auto& columns = table_.info().columns;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const CatalogColumn& column = columns[place];
    if (column.is_generated) continue;
    values.push_back(
        fmt::format("CAST({} AS {}) AS {}", future_value(place), column.declaration, sql_name(column.name)));
  }
  std::string all = fmt::format("SELECT {} FROM staged AS s", joined(values, ", "));
  if (mapping_.key.empty()) return all;

  const tables::Clauses row(table_, mapping_, "s");
  std::string changes_stored = "false";
  if (mapping_.action == Action::Upsert) changes_stored = tables::all_of({"true", row.is_newer()});
  if (mapping_.action == Action::AddVersion) changes_stored = "NOT (" + row.is_unchanged() + ")";
  const std::string is_written = fmt::format("(NOT ({}) OR ({}))", is_stored_, changes_stored);
  return fmt::format("{} LEFT JOIN {} AS t ON {} WHERE {}", all, table_.sql, row.same_key(),
                     tables::all_of({is_written, row.does_not_delete()}));
}

std::optional<Trouble> Rules::first_misfit(const Offer& offer) const {
  TextList queries;
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    if (is_vouched_for(targets_[i].type)) continue;
    queries.push_back(fmt::format(
        "SELECT {0}, {1}, CAST({2} AS VARCHAR) FROM {3} WHERE {2} IS NOT NULL AND ({4}) IS NOT TRUE",
        row_number, i, Offer::value(i), offer.sql(), fits_unchanged(targets_[i], i)));
  }
  if (queries.empty()) return std::nullopt;
  const auto found = table_.connection().rows(joined(queries, " UNION ALL ") + " ORDER BY 1, 2 LIMIT 1");
  if (found.empty()) return std::nullopt;
  const TextList& misfit = found.front();
  const std::size_t index = std::stoull(misfit[1]);
  const std::string why =
      fmt::format("{} doesn't fit the type {} unchanged", quote(misfit[2]), targets_[index].declaration);
  return Trouble{std::stoull(misfit[0]), bad_row(why).in_column(mapping_.stream[index].name)};
}

std::optional<Trouble> Rules::first_trouble(const Offer& offer) const {
  // Until this has passed, staged() may fail.
  if (auto misfit = first_misfit(offer)) return misfit;
  if (constraints_.empty()) return std::nullopt;
  TextList queries;
  for (const Rule& rule : constraints_)
    queries.push_back(fmt::format("SELECT *, {} FROM ({})", queries.size(), rule.rows));
  const auto found =
      table_.connection().rows(fmt::format("WITH staged AS {}, future AS ({}) {} ORDER BY 1, 2 LIMIT 1",
                                           staged(offer), future_rows(), joined(queries, " UNION ALL ")));
  if (found.empty()) return std::nullopt;
  return Trouble{std::stoull(found.front()[0]), constraints_[std::stoull(found.front()[1])].why};
}

}  // namespace weir::duck
