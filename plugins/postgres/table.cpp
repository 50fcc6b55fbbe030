#include "postgres/table.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>

#include "postgres/copy_writer.hpp"
#include "postgres/routes.hpp"
#include "tables/indexes.hpp"
#include "tables/names.hpp"
#include "tables/replace.hpp"

namespace weir::pg {
namespace {

/// A row for each column of each foreign key that refers to the table $1, to a partition of it, or to a
/// table that it is a view of.
constexpr const char* referring_columns = R"(
    with recursive reached(relation) as (
      select $1::oid
      union
      select refobjid from reached, pg_class c, pg_rewrite r, pg_depend
      where c.oid = relation and relkind = 'v' and ev_class = relation and ev_type = '1'
        and classid = r.tableoid and objid = r.oid and refclassid = c.tableoid)
    select place, conname, confrelid::regclass, conrelid::regclass,
           (pg_identify_object('pg_class'::regclass, conrelid, 0)).identity,
           (pg_identify_object('pg_class'::regclass, pg_partition_root(conrelid), 0)).identity,
           case confdeltype when 'c' then 'CASCADE' when 'n' then 'SET NULL' when 'd' then 'SET DEFAULT' end,
           attname, row_security_active(conrelid),
           (select attname from pg_attribute
            where attrelid = confrelid and attnum = confkey[place] and $1 in (confrelid, pg_partition_root(confrelid)::oid))
    from pg_constraint k, unnest(conkey) with ordinality as c(number, place), pg_attribute
    where contype = 'f' and exists (select from reached where relation in (confrelid, pg_partition_root(confrelid)::oid))
      and attrelid = conrelid and attnum = number
    order by k.oid, place)";

/// What may have kept rows in the table $1 from a DELETE. In tgtype, 8 is DELETE, 1 is FOR EACH ROW, and 66
/// is BEFORE or INSTEAD OF.
constexpr const char* row_keepers = R"(
    with triggers as (
      select tgtype from pg_trigger
      where tgrelid in (select $1 union select relid from pg_partition_tree($1))
        and not tgisinternal and tgenabled <> 'D' and tgtype & 8 <> 0)
    select row_security_active($1),
           (select string_agg(oid::regclass::text, ', ' order by relname) from pg_inherits, pg_class
            where inhparent = $1 and oid = inhrelid and not relispartition),
           exists (select from pg_rewrite where ev_class = $1 and ev_type = '4'),
           exists (select from triggers),
           exists (select from triggers where tgtype & 1 <> 0 and tgtype & 66 <> 0))";

/// Whether a statement on the table $1 may do something else than it says.
constexpr const char* any_interference = R"(
    select where row_security_active($1::oid)
      or exists (select from pg_rewrite where ev_class = $1 and ev_type <> '1')
      or exists (select from pg_trigger
                 where tgrelid in (select $1 union select relid from pg_partition_tree($1))
                   and not tgisinternal and tgenabled <> 'D'))";

/// Whether two values that the type calls equal say the same. Others, such as `citext`, are compared as text;
/// and some, such as `json`, have no equality.
bool has_true_equality(const PgType& type) {
  if (type.element) return has_true_equality(*type.element);
  constexpr std::array<unsigned, 12> exact{oid::boolean,   oid::int2,        oid::int4,    oid::int8,
                                           oid::float4,    oid::float8,      oid::numeric, oid::date,
                                           oid::timestamp, oid::timestamptz, oid::bytea,   oid::jsonb};
  return std::ranges::find(exact, type.oid) != exact.end();
}

}  // namespace

PostgresTable::PostgresTable(PostgresDatabase& database, Relation relation)
    : database_(database), relation_(std::move(relation)), catalog_(database.client()) {
  name = relation_.name;
  sql = relation_.sql;
  user_sql = sql;
  own_rows = relation_.own_rows();
  const Result found = database_.client().run(
      "select attname, atttypid, atttypmod, attgenerated <> '', attnotnull, "
      "atthasdef or attidentity <> '' or (select typdefault is not null from pg_type where oid = atttypid) "
      "from pg_attribute "
      "where attrelid = to_regclass($1) and attnum > 0 and not attisdropped order by attnum",
      {{sql}});
  for (int row = 0; row < found.rows(); ++row) {
    const auto type = static_cast<Oid>(found.number(row, 1));
    const auto modifier = static_cast<int>(found.number(row, 2));
    columns.push_back({found.text(row, 0), fmt::format("{} {}", type, modifier), found.is_true(row, 3),
                       found.is_true(row, 4), found.is_true(row, 5)});
    types_.emplace_back(type, modifier);
  }
}

// The server can plan the statement only if an index suits the key. The rollback frees the lock that planning
// takes, which would keep two runs from each getting lock().
bool PostgresTable::has_unique_index(const tables::Mapping& mapping) const {
  const Client client = database_.client();
  const std::string undo = "rollback to weir_probe; release weir_probe";
  try {
    client.run(
        fmt::format("savepoint weir_probe; explain insert into {0} ({1}) overriding system value "
                    "select {1} from {0} where false on conflict ({2}) do nothing; {3}",
                    sql, tables::sql_names(mapping.columns), tables::sql_names(mapping.key), undo));
    return true;
  } catch (const ServerError& error) {
    if (error.state != sqlstate::no_index_for_conflict) throw;
    client.run(undo);
    return false;
  }
}

bool PostgresTable::has_index(const tables::Mapping& mapping) const {
  if (relation_.is_view || relation_.is_foreign) return true;  // It can be given none.
  return std::ranges::any_of(mapping.key, [&](const std::string& column) {
    return database_.run(
        "select from pg_index, pg_attribute where indrelid = $1 and attrelid = indrelid "
        "and attnum = indkey[0] and attname = $2",
        {std::to_string(relation_.oid), column});
  });
}

void PostgresTable::index_open_rows(const tables::Mapping& mapping) const try {
  database_.client().run(tables::open_rows_index("", sql, mapping));
} catch (ServerError& error) {
  error.message = "\"history\" needs an index on its key, and can't make one: " + error.message;
  error.hint = "this makes one: " + tables::open_rows_index(tables::sql_name(name + "_open"), sql, mapping);
  throw;
}

bool PostgresTable::has_triggers() const {
  return database_.run(any_interference, {std::to_string(relation_.oid)});
}

std::vector<tables::ForeignKey> PostgresTable::references() const {
  const Result found = database_.client().run(referring_columns, {{std::to_string(relation_.oid)}});
  std::vector<tables::ForeignKey> keys;
  for (int row = 0; row < found.rows(); ++row) {
    const bool starts_key = found.number(row, 0) == 1;
    if (starts_key) {
      keys.push_back({.name = found.text(row, 1),
                      .parent = found.text(row, 2),
                      .child = found.text(row, 3),
                      .child_sql = found.text(row, 4),
                      .whole_sql = found.text(row, 5),
                      .on_delete = found.text(row, 6),
                      .hides_rows = found.is_true(row, 8)});
    }
    keys.back().columns.push_back(found.text(row, 7));
    if (!found.is_null(row, 9)) keys.back().parent_columns.push_back(found.text(row, 9));
  }
  return keys;
}

// Readers go on, and see the old rows. Other writers wait, or their rows would be mixed with ours.
void PostgresTable::lock() const {
  if (!relation_.is_foreign) {
    database_.client().run("lock table " + own_rows + " in share row exclusive mode");
  }
}

bool PostgresTable::may_select() const {
  return database_.run("select where has_any_column_privilege($1::oid, 'select')",
                       {std::to_string(relation_.oid)});
}

bool PostgresTable::gives_rows(const std::string& from) const {
  return database_.run("select from " + from + " limit 1", {});
}

void PostgresTable::check_empty() const {
  const Result found = database_.client().run(row_keepers, {{std::to_string(relation_.oid), oid::object}});
  const bool hides_rows = found.is_true(0, 0);
  const std::string heirs = found.text(0, 1);
  const bool has_rule = found.is_true(0, 2);
  const bool has_trigger = found.is_true(0, 3);
  const bool trigger_may_skip = found.is_true(0, 4);
  if (hides_rows) throw tables::rows_kept(*this, "row security");
  if (heirs.empty() && !has_rule && !has_trigger) return;

  if (!may_select()) {
    if (heirs.empty() && !has_rule && !trigger_may_skip) return;
    throw failure(
        fmt::format("a trigger, a rule or a table that inherits may keep rows in {}, and \"replace\" "
                    "needs the privilege SELECT on it to see that none did",
                    quote(name)));
  }
  if (gives_rows(own_rows)) throw tables::rows_kept(*this, has_rule ? "a rule" : "a trigger");
  if (heirs.empty() || !gives_rows(sql)) return;
  throw tables::rows_kept(*this, "inheritance")
      .with_hint(fmt::format(
          "it shows the rows of the tables that inherit from it ({}): replace those in the same job", heirs));
}

bool PostgresTable::holds_text(std::size_t column) const {
  const auto [oid, modifier] = types_[column];
  const PgType type = catalog_.type(oid, modifier);
  return type.is_text() || type.bare_name.ends_with("citext");
}

std::vector<PgType> PostgresTable::types_of(const tables::Mapping& mapping) const {
  std::vector<PgType> types;
  for (const std::size_t place : mapping.places) {
    const auto [type, modifier] = types_[place];
    types.push_back(catalog_.type(type, modifier));
  }
  if (mapping.marks_deletes) types.push_back(catalog_.type(oid::boolean, -1));
  return types;
}

std::unique_ptr<tables::Encoder> PostgresTable::encoder(const tables::Mapping& mapping) const {
  const std::vector<PgType> types = types_of(mapping);
  const ParserSettings settings(database_.client(), mapping.stream, types);
  return std::make_unique<CopyEncoder>(mapping, types, settings.money);
}

std::unique_ptr<tables::Writer> PostgresTable::writer(const tables::Mapping& mapping) const {
  if (mapping.columns.empty()) return nullptr;
  const Client client = database_.client();
  CopyRoutes routes{.exact = {sql + " (" + tables::sql_names(mapping.columns) + ")", name}};
  if (mapping.action != tables::Action::Insert) routes = routes_by_key(database_, *this, mapping);
  const std::vector<PgType> types = types_of(mapping);
  const CopyFormat format = copy_format(mapping.stream, types);
  // Where a row does more than to be stored, the order of the rows may matter.
  std::optional<Screen> screen;
  const bool only_stores =
      mapping.action == tables::Action::Insert && !relation_.is_view && !relation_.is_foreign;
  if (only_stores && !has_triggers()) screen.emplace(client, relation_, mapping.columns, types, format);
  return std::make_unique<CopyWriter>(
      client, std::move(routes), format, ParserSettings(client, mapping.stream, types),
      Sequences(client, relation_, mapping.columns, format), std::move(screen));
}

tables::KeyTable PostgresTable::key_table(const tables::Mapping& mapping,
                                          const std::string& temporary_name) const {
  const std::string names = tables::sql_names(mapping.columns);
  database_.client().run(
      fmt::format("create temporary table {} as select {} from {} with no data", temporary_name, names, sql));
  const PostgresTable keys(database_, catalog_.find({"pg_temp", temporary_name}).value());
  tables::Mapping into_keys = mapping;
  std::iota(into_keys.places.begin(), into_keys.places.end(), std::size_t{0});
  return {.sql = keys.sql,
          .writer = keys.writer(into_keys),
          .indexing = {"analyze " + keys.sql},  // The server joins by hashing or sorting, and needs no index.
          .drop = "drop table " + keys.sql};
}

tables::Grammar PostgresTable::grammar() const {
  return {.insert = "insert into {table} as t ({columns}) overriding system value {rows}",
          .same_to_join = "row({0})::text = row({1})::text"};
}

std::string PostgresTable::compared(std::string value, const tables::Mapping& mapping, std::size_t index,
                                    tables::Comparison why) const {
  const auto [type, modifier] = types_[mapping.places[index]];
  if (why != tables::Comparison::Change || has_true_equality(catalog_.type(type, modifier))) return value;
  return value + "::text collate \"C\"";
}

}  // namespace weir::pg
