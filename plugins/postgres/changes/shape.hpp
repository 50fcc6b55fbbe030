// What the catalog says of a table that is followed.
#pragma once

#include <map>
#include <weir/listing.hpp>

#include "postgres/client.hpp"

namespace weir::pg {

struct ShapeColumn {
  bool operator==(const ShapeColumn&) const = default;

  std::int64_t number = 0;  // It is never used again for another column.
  std::string name;
  Oid type = 0;
  int modifier = -1;
  bool is_generated = false;
  bool may_have_been_filled =
      false;  // If it is new, the old rows may have got a value with no change being sent.
};

struct Shape {
  /// What must stay the same while a round starts.
  bool has_same_columns(const Shape& other) const {
    return oid == other.oid && columns == other.columns && key == other.key;
  }

  Oid oid = 0;
  bool is_partitioned = false;
  std::vector<ShapeColumn> columns;
  TextList key;       // Of its replica identity. With FULL, its primary key if it has one.
  std::string files;  // Changes when its rows are written anew. For a partitioned table, with its partitions.
  std::string definitions;  // Changes when a column is altered.
  std::string obstacle;     // Why it can't be published, or empty.
};

/// By ListedTable::option. A table that is gone is left out.
std::map<std::string, Shape> read_shapes(const Client& client, const TextList& options);

/// Throws a failure, with what would mend it, unless the table can be published at no harm to those who write
/// it.
void check_publishable(const ListedTable& table, const Shape& shape);

}  // namespace weir::pg
