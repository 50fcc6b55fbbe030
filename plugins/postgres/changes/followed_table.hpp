// One table in one round: its columns as they are now, and whether changes can bring its copy up to date.
#pragma once

#include <set>

#include "postgres/catalog.hpp"
#include "postgres/changes/shape.hpp"
#include "postgres/changes/table_state.hpp"

namespace weir::pg {

class FollowedTable {
 public:
  /// Throws a failure where the table has changed in a way that no copy can follow.
  FollowedTable(ListedTable listed_, Shape shape_, std::optional<TableState> stored_, Catalog& catalog,
                Services services);

  /// It is to be read whole. `why` is for the note, and ends "since ...".
  void copy_again(std::string_view why, Services services);
  /// Reads a column as text from now on.
  void keep_as_text(std::size_t column);

  /// The table's columns, and then the five.
  Schema schema() const;
  // What SELECT and FROM take.
  std::string selected_columns() const;
  std::string own_rows() const { return (shape.is_partitioned ? "" : "only ") + listed.option; }
  TableState state_at(Lsn position, const std::string& slot, const std::string& publication) const;
  /// The failure for a change of the table's definition.
  Error changed(std::string_view how) const;

  ListedTable listed;
  Shape shape;
  std::optional<TableState> stored;
  bool needs_copy;
  std::vector<KnownColumn> columns;
  std::vector<PgType> types;     // Of each of those.
  std::vector<std::size_t> key;  // Among them.
  std::set<std::string> new_columns;

 private:
  void follow_columns(Catalog& catalog, Services services);
  void follow_type(const KnownColumn& old, KnownColumn& now, Services services);
  Type type_of(std::size_t column) const;
};

}  // namespace weir::pg
