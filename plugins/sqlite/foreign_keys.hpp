// Emptying tables that others may refer to, and finding what a transaction has left referring to nothing.
#pragma once

#include "sqlite/catalog.hpp"

namespace weir::sqlite {

/// Deletes the rows of those of the tables that exist, last first. Throws rather than let a foreign key's
/// action change some other table. Rows that refer to the deleted ones are left for check_orphans(), since
/// the new rows may have the same keys.
void empty_tables(Connection& connection, const TextList& names);

/// Throws if a row refers to one that `emptied` held and no longer do.
void check_orphans(Connection& connection, const TextList& emptied);

/// Throws if a deferred foreign key would stop the commit.
void check_deferred_keys(Connection& connection);

}  // namespace weir::sqlite
