#include "postgres/changes/shape.hpp"

#include <fmt/core.h>

#include "postgres/literals.hpp"
#include "tables/change_stream.hpp"

namespace weir::pg {
namespace {

// `parts` are a table and its partitions. The index of a replica identity must not be deferrable.
constexpr const char* tables_query = R"(
    with chosen as (select option, c.* from unnest($1::text[]) as option join pg_class c on c.oid = to_regclass(option)),
    parts as (
      select chosen.oid as root, p.*, (select i.indexrelid from pg_index i where i.indrelid = p.oid and i.indimmediate
                and i.indisvalid and case p.relreplident when 'i' then i.indisreplident else i.indisprimary end) as identity
      from chosen, lateral (select chosen.oid union select relid from pg_partition_tree(chosen.oid)) as tree(oid)
           join pg_class p on p.oid = tree.oid)
    select option, chosen.oid, chosen.relkind = 'p',
           md5(string_agg(coalesce(pg_relation_filenode(p.oid), p.oid)::text, ' ' order by p.oid)),
           case when chosen.relkind not in ('r', 'p') or bool_or(p.relkind = 'f') then 'kind'
                when bool_or(p.relpersistence <> 'p') then 'unlogged'
                when bool_or(p.relreplident = 'n' or (identity is null and p.relreplident <> 'f')) then 'identity'
                when chosen.relkind = 'p' and bool_or(identity is null or p.relreplident = 'i') then 'partitions' end
    from chosen join parts p on root = chosen.oid group by option, chosen.oid, chosen.relkind)";

constexpr const char* columns_query = R"(
    select option, attnum, attname, atttypid, atttypmod, attgenerated <> '',
           atthasmissing or atthasdef or attidentity <> '' or t.typtype = 'd', a.xmin,
           (select place from pg_index i, unnest(i.indkey::int2[]) with ordinality as k(number, place)
            where i.indrelid = c.oid and i.indimmediate and number = attnum and place <= i.indnkeyatts
              and case c.relreplident when 'i' then i.indisreplident else i.indisprimary end)
    from unnest($1::text[]) as option join pg_class c on c.oid = to_regclass(option)
         join pg_attribute a on attrelid = c.oid and attnum > 0 and not attisdropped join pg_type t on t.oid = atttypid
    order by option, attnum)";

std::string text_array(const TextList& texts) {
  Buffer array;
  array.push('{');
  for (const std::string& text : texts) {
    if (array.size() > 1) array.push(',');
    write_element(array, text);
  }
  return std::string(array.view()) + '}';
}

void add_column(Shape& shape, const Result& columns, int row) {
  shape.columns.push_back({.number = columns.number(row, 1),
                           .name = columns.text(row, 2),
                           .type = static_cast<Oid>(columns.number(row, 3)),
                           .modifier = static_cast<int>(columns.number(row, 4)),
                           .is_generated = columns.is_true(row, 5),
                           .may_have_been_filled = columns.is_true(row, 6)});
  const std::string stamp = columns.text(row, 7) + " ";
  if (!shape.definitions.ends_with(stamp)) shape.definitions += stamp;
  if (columns.is_null(row, 8)) return;
  const std::size_t place = columns.count(row, 8);
  shape.key.resize(std::max(shape.key.size(), place));
  shape.key[place - 1] = shape.columns.back().name;
}

Error unpublishable(const ListedTable& table, std::string_view why, std::string_view remedy = "") {
  const std::string hint =
      fmt::format(R"({}{}leave it out with "except")", remedy, remedy.empty() ? "" : "\nor ");
  return failure(fmt::format("the table {} {}", quote(table.name), why)).with_hint(hint);
}

}  // namespace

std::map<std::string, Shape> read_shapes(const Client& client, const TextList& options) {
  const Parameters names{{text_array(options)}};
  std::map<std::string, Shape> shapes;
  const Result tables = client.run(tables_query, names);
  for (int row = 0; row < tables.rows(); ++row) {
    shapes[tables.text(row, 0)] = {.oid = static_cast<Oid>(tables.number(row, 1)),
                                   .is_partitioned = tables.is_true(row, 2),
                                   .files = tables.text(row, 3),
                                   .obstacle = tables.text(row, 4)};
  }
  const Result columns = client.run(columns_query, names);
  for (int row = 0; row < columns.rows(); ++row) {
    const auto shape = shapes.find(columns.text(row, 0));
    if (shape != shapes.end()) add_column(shape->second, columns, row);
  }
  return shapes;
}

void check_publishable(const ListedTable& table, const Shape& shape) {
  if (shape.obstacle == "kind")
    throw unpublishable(table, "is a view or has rows elsewhere, so the log has none of its changes");
  if (shape.obstacle == "unlogged")
    throw unpublishable(table, "is unlogged, so the log has none of its changes");
  if (shape.obstacle == "identity" && !shape.is_partitioned) {
    throw unpublishable(
        table, "has no replica identity, so publishing it would make its updates and deletes fail",
        fmt::format("give it a primary key, or run: ALTER TABLE {} REPLICA IDENTITY FULL", table.option));
  }
  // A partition that is made later doesn't inherit FULL, nor another index.
  if (!shape.obstacle.empty()) {
    throw unpublishable(table, "has partitions whose replica identity is not its primary key",
                        "give it a primary key, and each partition REPLICA IDENTITY DEFAULT");
  }
  for (const ShapeColumn& column : shape.columns) {
    if (tables::is_change_column(column.name))
      throw unpublishable(
          table, fmt::format("has a column {}, which is a name that changes need", quote(column.name)));
    if (column.is_generated && std::ranges::find(shape.key, column.name) != shape.key.end())
      throw unpublishable(table,
                          fmt::format("has the generated column {} in its key, which the log leaves out",
                                      quote(column.name)));
  }
}

}  // namespace weir::pg
