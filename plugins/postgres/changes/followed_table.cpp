#include "postgres/changes/followed_table.hpp"

#include <fmt/core.h>

#include "postgres/decode.hpp"
#include "tables/change_stream.hpp"
#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::pg {
namespace {

/// Whether a destination's `widen` could follow, if it needs to.
bool is_of_one_family(const Type& before, const Type& now) {
  const auto is_exact = [](const Type& type) {
    return type.kind() == Kind::Int || type.kind() == Kind::Decimal;
  };
  const bool gains_time = before.kind() == Kind::Date && now.kind() == Kind::Timestamp;
  return before == now || (is_exact(before) && is_exact(now)) || gains_time;
}

}  // namespace

FollowedTable::FollowedTable(ListedTable listed_, Shape shape_, std::optional<TableState> stored_,
                             Catalog& catalog, Services services)
    : listed(std::move(listed_)), shape(std::move(shape_)), stored(std::move(stored_)), needs_copy(!stored) {
  for (const ShapeColumn& column : shape.columns) {
    if (column.is_generated) continue;
    types.push_back(catalog.type(column.type, column.modifier));
    columns.push_back(
        {column.number, column.name, column.type, column.modifier, weir_type(types.back()).to_string()});
  }
  for (const std::string& name : shape.key)
    key.push_back(
        static_cast<std::size_t>(std::ranges::find(columns, name, &KnownColumn::name) - columns.begin()));
  if (!stored) return;

  if (stored->oid != shape.oid) throw changed("it was dropped, and another has its name");
  follow_columns(catalog, services);
  if (stored->key != shape.key) throw changed("its key or its replica identity is another");
  // VACUUM FULL and TRUNCATE write a table anew too, but alter no column.
  const bool has_new_files = stored->files != shape.files;
  if (has_new_files && shape.is_partitioned) copy_again("its partitions have changed", services);
  if (has_new_files && stored->definitions != shape.definitions)
    copy_again("ALTER TABLE may have changed its rows", services);
}

void FollowedTable::follow_columns(Catalog& catalog, Services services) {
  for (const KnownColumn& column : columns) new_columns.insert(column.name);
  for (const KnownColumn& old : stored->columns) {
    const auto same = std::ranges::find(columns, old.number, &KnownColumn::number);
    if (same != columns.end()) {
      if (same->name != old.name)
        throw changed(fmt::format("its column {} is now called {}", quote(old.name), quote(same->name)));
      new_columns.erase(old.name);
      follow_type(old, *same, services);
    } else if (new_columns.contains(old.name)) {
      copy_again(fmt::format("its column {} was dropped and added again", quote(old.name)), services);
    } else {
      columns.push_back(old);
      columns.back().is_dropped = true;
      types.push_back(catalog.type(oid::text, -1));
      if (old.is_dropped) continue;
      services.warn(fmt::format("the column {} of the table {} was dropped, so it is null from now on",
                                quote(old.name), quote(listed.name)));
      if (key.empty()) copy_again("its rows are found by all their values", services);
    }
  }
  for (const ShapeColumn& column : shape.columns) {
    if (column.may_have_been_filled && new_columns.contains(column.name))
      copy_again(fmt::format("its new column {} came with a default", quote(column.name)), services);
  }
}

void FollowedTable::follow_type(const KnownColumn& old, KnownColumn& now, Services services) {
  now.is_text = old.is_text;
  if (old.type == now.type && old.modifier == now.modifier) return;
  if (!is_of_one_family(Type::parse(old.read_as), Type::parse(now.read_as)))
    throw changed(
        fmt::format("its column {} was {}, and is now {}", quote(now.name), old.read_as, now.read_as));
  copy_again(fmt::format("its column {} has another type", quote(now.name)), services);
}

void FollowedTable::copy_again(std::string_view why, Services services) {
  if (!needs_copy)
    services.note(fmt::format("the table {} is copied again, since {}", quote(listed.name), why));
  needs_copy = true;
}

void FollowedTable::keep_as_text(std::size_t column) { columns[column].is_text = true; }

Error FollowedTable::changed(std::string_view how) const {
  return failure(fmt::format("the table {} has changed: {}", quote(listed.name), how))
      .with_hint("drop its copy, and the next run makes that anew; --from-start reads all the tables again");
}

Type FollowedTable::type_of(std::size_t column) const {
  const KnownColumn& known = columns[column];
  if (known.is_dropped) return known.is_text ? Type(Kind::Text) : Type::parse(known.read_as);
  return known.is_text ? Type::native(types[column].bare_name) : weir_type(types[column]);
}

Schema FollowedTable::schema() const {
  Schema all;
  for (std::size_t i = 0; i < columns.size(); ++i) all.push_back({columns[i].name, type_of(i)});
  Schema old_key;
  for (const std::size_t column : key) old_key.push_back(all[column]);
  const std::array<Type, tables::change_columns.size()> kinds{
      Kind::Text, Kind::Int, Kind::TimestampTz, key.empty() ? Type::untyped() : Type::structure(old_key),
      Type::list(Kind::Text)};
  for (std::size_t i = 0; i < kinds.size(); ++i) all.push_back({tables::change_columns[i], kinds[i]});
  return all;
}

std::string FollowedTable::selected_columns() const {
  TextList values;
  for (const KnownColumn& column : columns)
    values.push_back(column.is_dropped ? "null" : tables::sql_name(column.name));
  return joined(values, ", ");
}

TableState FollowedTable::state_at(Lsn position, const std::string& slot,
                                   const std::string& publication) const {
  return {slot, publication, position, shape.oid, shape.files, shape.definitions, shape.key, columns};
}

}  // namespace weir::pg
