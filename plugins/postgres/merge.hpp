// An upsert of staged rows by MERGE, which spares each row the lock or the trial insert of ON CONFLICT.
#pragma once

#include "postgres/database.hpp"
#include "postgres/habits.hpp"
#include "postgres/table.hpp"

namespace weir::pg {

/// A key that comes twice, or that another connection inserts meanwhile, has the server refuse the statement.
class Merge {
 public:
  /// Nothing where the server has no MERGE, or where it would not do just what ON CONFLICT does.
  static std::optional<Merge> of(PostgresDatabase& database, const PostgresTable& table,
                                 const tables::Mapping& mapping, const Habits& habits,
                                 const std::string& staging);

  Changes operator()(std::size_t rows) const;

 private:
  explicit Merge(PostgresDatabase& database) : database_(&database) {}

  PostgresDatabase* database_;
  std::string statement_;
  std::string count_inserted_;
  std::string restore_planning_;
};

}  // namespace weir::pg
