#include "mysql/table.hpp"

#include <fmt/core.h>
#include <mysqld_error.h>

#include "mysql/declarations.hpp"
#include "mysql/keyed_writer.hpp"
#include "mysql/lines.hpp"
#include "tables/replace.hpp"
#include "tables/single_rows.hpp"

namespace weir::my {
namespace {

constexpr unsigned long mariadb_with_long_timestamps = 11'05'00;

Target target_of(const CatalogColumn& column, const tables::Mapping& mapping, const Server& server) {
  const bool may_not_store_null = mapping.keeps_on_null || mapping.marks_deletes;
  const bool fills_itself = column.counts_up || column.type.family == Family::Timestamp;
  const bool counts_further = server.is_mariadb && server.version >= mariadb_with_long_timestamps;
  return {.type = column.type,
          .replaces_null = fills_itself && !column.is_nullable && !may_not_store_null,
          .json_numbers = server.json_numbers,
          .last_second = counts_further ? std::int64_t{UINT32_MAX} : INT32_MAX};
}

}  // namespace

MySqlTable::MySqlTable(MySqlDatabase& database, Relation relation, TableName known_as)
    : database_(database),
      relation_(std::move(relation)),
      known_as_(std::move(known_as)),
      details_(database.catalog().columns(relation_.name)) {
  name = known_as_.name;
  sql = relation_.name.sql();
  user_sql = backquoted(known_as_);
  own_rows = sql;
  for (const CatalogColumn& column : details_) {
    columns.push_back(
        {.name = column.name,
         .encoding = column.type.name + (column.type.is_utc ? " utc" : ""),
         .is_generated = column.is_generated,
         .refuses_null = !column.is_nullable,
         .has_default = column.default_value || column.counts_up || column.type.family == Family::Enum});
  }
}

std::vector<Family> MySqlTable::families(const tables::Mapping& mapping) const {
  std::vector<Family> found;
  for (const std::size_t place : mapping.places) found.push_back(details_[place].type.family);
  if (mapping.marks_deletes) found.push_back(Family::Integer);
  return found;
}

// The outer join lets every column hold null. Unlike an ALTER, this commits nothing.
void MySqlTable::create_temporary(const std::string& temporary, const TextList& names,
                                  const std::string& others) const {
  database_.rows().run(
      fmt::format("create temporary table {} ({}) engine = InnoDB select {} from (select 1) as one left join "
                  "{} as t on false limit 0",
                  temporary, others, tables::sql_names(names, "t.{0}"), sql));
}

bool MySqlTable::has_unique_index(const tables::Mapping& mapping) const {
  return std::ranges::any_of(database_.catalog().indexes(relation_.name), [&](const CatalogIndex& index) {
    return index.is_unique && index.is_plain() && std::ranges::is_permutation(index.columns, mapping.key);
  });
}

bool MySqlTable::has_index(const tables::Mapping& mapping) const {
  if (relation_.is_view) return true;  // It can be given none.
  return std::ranges::any_of(database_.catalog().indexes(relation_.name), [&](const CatalogIndex& index) {
    return std::ranges::find(mapping.key, index.columns.front()) != mapping.key.end();
  });
}

// No index can leave rows out, so this one is not unique. Runs take turns at the table instead.
void MySqlTable::index_open_rows(const tables::Mapping& mapping) const try {
  TextList names = mapping.key;
  names.push_back(mapping.columns.back());
  database_.alter(
      fmt::format("alter table {} add index weir_versions ({})", sql, index_parts(names, details_)),
      Definer::Undo{.statement = fmt::format("alter table {} drop index weir_versions", sql)});
} catch (ServerError& error) {
  error.message = "\"history\" needs an index on its key, and can't make one: " + error.message;
  throw;
}

bool MySqlTable::has_triggers() const {
  return relation_.is_view || !database_.catalog().triggers(relation_.name).empty();
}

std::vector<tables::ForeignKey> MySqlTable::references() const {
  if (!relation_.is_view) return database_.references_to(sql);
  throw failure(quote(name) + " is a view, and there is no telling where deleting its rows would cascade")
      .with_hint("name the table beneath it");
}

bool MySqlTable::has_rows() const try {
  return !database_.reader_of(*this).run(fmt::format("select 1 from {} limit 1", sql)).rows.empty();
} catch (const ServerError& error) {
  if (error.code != ER_TABLEACCESS_DENIED_ERROR) throw;
  return false;
}

// A trigger can't write its own table, but it can write another of those that were emptied.
void MySqlTable::check_empty() const {
  if (has_rows()) throw tables::rows_kept(*this, "a trigger or another connection");
}

std::unique_ptr<tables::Encoder> MySqlTable::encoder(const tables::Mapping& mapping) const {
  std::vector<Target> targets;
  for (const std::size_t place : mapping.places)
    targets.push_back(target_of(details_[place], mapping, database_.server()));
  if (mapping.marks_deletes) targets.push_back({ColumnType::parse("tinyint")});
  return std::make_unique<LineEncoder>(mapping, std::move(targets), database_.server().max_packet);
}

std::unique_ptr<tables::Writer> MySqlTable::writer(const tables::Mapping& mapping) const {
  if (mapping.columns.empty()) return nullptr;
  std::unique_ptr<tables::Writer> writer;
  if (mapping.action == tables::Action::Insert) {
    writer = std::make_unique<LineWriter>(
        *this, Inserter(database_.rows(), sql, mapping.columns, families(mapping)));
  } else {
    writer = std::make_unique<KeyedWriter>(*this, mapping, database_.temporary_name());
  }
  if (relation_.has_transactions) return writer;
  return std::make_unique<tables::SingleRows>(std::move(writer));
}

tables::KeyTable MySqlTable::key_table(const tables::Mapping& mapping,
                                       const std::string& temporary_name) const {
  constexpr std::size_t most_indexed = 8;
  TextList indexed = mapping.columns;
  indexed.resize(std::min(indexed.size(), most_indexed));
  create_temporary(temporary_name, mapping.columns,
                   fmt::format("index ({})", index_parts(indexed, details_)));
  Inserter inserter(database_.rows(), temporary_name, mapping.columns, families(mapping));
  return {.sql = temporary_name,
          .writer = std::make_unique<LineWriter>(*this, std::move(inserter), LineWriter::Into::Temporary),
          .drop = "drop temporary table " + temporary_name};
}

// The server's statistics know nothing of uncommitted rows, so it is told to start from the new ones.
tables::Grammar MySqlTable::grammar() const {
  return {.update_from = "UPDATE {rows} STRAIGHT_JOIN {aliased} SET {set} WHERE {where}",
          .remove = "DELETE t FROM {table} AS t WHERE {where}",
          .remove_using = "DELETE t FROM {rows} STRAIGHT_JOIN {aliased} WHERE {where}",
          .assignment = "t.{column} = {value}",
          .same = "({0}) <=> ({1})",
          .minds_idle_insert = true};
}

// The statistics of a table that was just filled may say that it has one row. The server would then read all
// of it for each row of the other side.
std::string MySqlTable::looked_up_by(const TextList& names) const {
  TextList indexes;
  for (const std::string& column : names) {
    const TextList found = database_.catalog().indexes_led_by(relation_.name, column);
    indexes.insert(indexes.end(), found.begin(), found.end());
  }
  const std::string aliased = Table::looked_up_by(names);
  return indexes.empty() ? aliased : fmt::format("{} FORCE INDEX ({})", aliased, tables::sql_names(indexes));
}

std::string MySqlTable::compared(std::string value, const tables::Mapping& mapping, std::size_t index,
                                 tables::Comparison why) const {
  const ColumnType& type = details_[mapping.places[index]].type;
  const bool has_collation = type.is_text() || type.family == Family::Json;
  return why == tables::Comparison::Change && has_collation ? "cast(" + value + " as binary)" : value;
}

}  // namespace weir::my
