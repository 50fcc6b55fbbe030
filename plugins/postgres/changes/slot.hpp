// The server's settings and its replication slots.
#pragma once

#include "postgres/changes/messages.hpp"
#include "postgres/client.hpp"

namespace weir::pg {

/// Throws a failure, with what to do, unless this user can have logical replication here.
void check_can_replicate(const Client& client);

/// A place past every transaction that has committed, which the server has on disk and so can send.
Lsn end_of_log(const Client& client);

/// Throws a mistake unless it can name a slot. Publications are held to the same.
void check_plain_name(const std::string& name);

struct Slot {
  static std::optional<Slot> find(const Client& client, const std::string& name);
  /// Waits a little for a reader that was killed. Throws an outage if one stays.
  static std::optional<Slot> find_unused(const Client& client, const std::string& name);
  /// The names of this database's that start so.
  static TextList names_from(const Client& client, const std::string& start);

  void drop(const Client& client) const;

  std::string name;
  std::string reader;  // Its process, or empty.
  Lsn confirmed = 0;
  bool is_lost = false;
  bool is_of_our_kind = false;  // It is for `pgoutput`, in this database.
  std::string log_held;         // As a size in words.
};

}  // namespace weir::pg
