// A connection and its transaction.
#pragma once

#include "postgres/address.hpp"
#include "postgres/hosts.hpp"

namespace weir::pg {

/// One that was lent is left as it was found, and where its lender has a transaction open, ours is a
/// savepoint in that. It keeps no Services, so several components can share it.
class Connection {
 public:
  Connection(const Address& address, Services services);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  Client client(Services services) { return {raw_, session_, services}; }
  const Session& session() const { return session_; }
  bool in_transaction() const { return state_ != State::Idle; }

  /// Does nothing if a transaction is open. `modes` are those of BEGIN; a lender's transaction keeps its own.
  void begin(Services services, std::string_view modes = "");
  /// Checks the deferred constraints, so that commit() has nothing left to refuse.
  void check_constraints(Services services);
  /// Does nothing if no transaction is open. Calls published() if its outcome is unknown.
  void commit(Services services);
  /// Ends the statement and the transaction. Our own connection is closed if it is busy and watched.
  void rollback(Services services);
  /// The same, with a warning in place of any failure.
  void abandon(Services services) noexcept;

 private:
  enum class State : std::uint8_t { Idle, Transaction, Savepoint };
  /// When the server would notice, in the middle of a statement, that we have closed the connection.
  enum class Watched : std::uint8_t { Always, InTransactions, Never };

  void ask_to_be_watched(const Client& client);
  void borrow(Services services);
  void give_back() noexcept;

  Session session_;
  OwnedConnection owned_{nullptr, PQfinish};
  PGconn* raw_;
  State state_ = State::Idle;
  Watched watched_ = Watched::Always;
  int lender_nonblocking_ = 0;
  std::string lender_encoding_;
};

/// A connection of one component's own. Whatever it hasn't committed is rolled back when it ends.
class ScopedConnection : public Connection {
 public:
  ScopedConnection(const Address& address, Services services)
      : Connection(address, services), services_(services) {}
  ~ScopedConnection() { abandon(services_); }

 private:
  Services services_;
};

}  // namespace weir::pg
