// What the destinations in one database share: a connection, its transaction, and the tables to replace.
#pragma once

#include "postgres/catalog.hpp"
#include "postgres/connection.hpp"

namespace weir::pg {

class Session {
 public:
  /// The run's session in that database, however its address is spelt.
  static Session& join(const Address& address, Services services);

  Session(std::unique_ptr<Connection> connection, std::string role)
      : connection_(std::move(connection)), role_(std::move(role)) {}

  Connection& connection() { return *connection_; }

  /// Has the table emptied before the first row is written to any. They are emptied all at once, since a
  /// parent can't be while its child still has rows.
  void replace(const Relation& table) { replaced_.push_back(table); }

  /// Opens a transaction if none is open, and the first time empties the tables.
  void start_writing(Services services);
  bool has_started_writing() const { return started_; }

  /// A name for a temporary object that no other destination has.
  std::string temporary_name() { return "weir_upsert_" + std::to_string(++temporaries_); }

 private:
  void refuse_cascades(const Client& client) const;
  void empty_tables(const Client& client) const;

  std::unique_ptr<Connection> connection_;
  std::string role_;  // The user and the search path.
  std::vector<Relation> replaced_;
  bool started_ = false;
  int temporaries_ = 0;
};

}  // namespace weir::pg
