// The table that a destination writes to.
#pragma once

#include <weir/type.hpp>

#include "postgres/catalog.hpp"
#include "postgres/copy_rows.hpp"
#include "tables/table_options.hpp"

namespace weir::pg {

struct Target {
  Relation table;
  // For each column of the stream, the table's.
  std::vector<std::string> names;
  std::vector<PgType> types;
  std::string shape;  // Each one's type and modifier, as the catalog had them.
  CopyFormat format = CopyFormat::Binary;
};

/// `stream` under the names that the server would keep. Throws a mistake where two become one.
Schema with_server_names(const Schema& stream, Services services);

/// Creates the table, or adds its missing columns, as `options` allow. `key` indexes the stream's columns.
Target open_target(const Client& client, const tables::TableOptions& options, const Schema& stream,
                   std::span<const std::size_t> key);

/// Throws a failure if another connection has changed the type of one of the target's columns. A binary COPY
/// doesn't notice, and takes a bigint's bytes for a double's. It is asked after writing, as that locks the
/// table.
void check_same_types(const Client& client, const Target& target);

}  // namespace weir::pg
