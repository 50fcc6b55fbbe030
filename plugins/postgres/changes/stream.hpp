// A replication connection, and the changes that come through it. It keeps no Services, so it can last from
// round to round.
#pragma once

#include <map>
#include <mutex>
#include <thread>

#include <functional>
#include "postgres/changes/messages.hpp"
#include "postgres/hosts.hpp"

namespace weir::pg {

/// The settings under which a table's values are spelt, both in the first copy and in the changes.
std::string spelling_settings(bool spells_money_as_c);

class Stream {
 public:
  struct NewSlot {
    Lsn start;
    std::string snapshot;  // It can be imported until this connection's next command.
  };
  /// Takes each message of the transactions. Those of relations go to relation().
  using Visit = std::function<void(const Message&)>;

  Stream(const std::string& url, bool spells_money_as_c, Services services);

  /// It waits for the transactions that are under way. A temporary slot ends with the connection.
  NewSlot create_slot(const std::string& name, bool is_temporary, Services services);

  /// Asks for the transactions that commit at `from` or later. No other command may follow.
  void start(const std::string& slot, const std::string& publication, Lsn from, Services services);
  /// All the transactions that commit before this have been read.
  Lsn position() const { return position_; }
  void read_up_to(Lsn end, const Visit& visit, Services services);
  /// Waits until there is a transaction to read, or the server's log has moved on for a while.
  void await_news(Services services);
  /// Lets the server drop its log up to here.
  void confirm(Lsn committed);

  /// Throws a failure if the server has not described the table.
  const RelationMessage& relation(std::uint32_t table) const;

 private:
  Client client(Services services) { return {connection_.get(), session_, services}; }
  /// Nothing if none comes within a short wait. It lasts until the next call.
  std::optional<StreamMessage> next(Services services);
  void send_status();

  Session session_;
  OwnedConnection connection_;
  std::unique_ptr<char, void (*)(void*)> received_{nullptr, PQfreemem};
  std::optional<StreamMessage> held_;  // The start of a transaction that is for a later round.
  std::map<std::uint32_t, RelationMessage> relations_;
  Lsn position_ = 0;

  // The server drops a client that stays silent, as one does while it writes rows. So a thread speaks for it.
  std::mutex mutex_;  // For the connection, and the next.
  Lsn confirmed_ = 0;
  std::jthread heartbeat_;
};

}  // namespace weir::pg
