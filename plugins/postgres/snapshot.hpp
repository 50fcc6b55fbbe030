// A PostgreSQL database that is read as many tables.
#pragma once

#include "postgres/connection.hpp"
#include "tables/snapshot.hpp"

namespace weir::pg {

/// The statements that start a read, and make the server spell values as weir reads them.
inline constexpr const char* reading_settings =
    "set local transaction_read_only = on; set local datestyle = iso; set local intervalstyle = postgres;"
    "set local bytea_output = hex; set local extra_float_digits = 3; set local synchronize_seqscans = off;"
    "set local quote_all_identifiers = off";

/// The user's tables and views, in the order in which they are read.
std::vector<tables::FoundTable> find_user_tables(const Client& client);

class PostgresSnapshot final : public tables::Snapshot {
 public:
  static std::string place_of(const Address& address);

  PostgresSnapshot(const Address& address, Services services);

  /// Ends the last user's statement, and takes back its settings.
  std::shared_ptr<ScopedConnection> take_turn();

 private:
  std::vector<tables::FoundTable> find_tables() override;
  tables::TableStudy study(const ListedTable& table, tables::LeftBehind& left) override;
  void end() override { connection_->abandon(services_); }

  std::shared_ptr<ScopedConnection> connection_;
  bool has_savepoint_ = false;
};

}  // namespace weir::pg
