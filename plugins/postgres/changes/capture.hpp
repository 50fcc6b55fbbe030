// One round of `postgres_changes`, which the sources of its tables share.
//
// The round ends at one place in the log. The tables that are copied are read as they were there, and the
// others get their changes up to there. So the one commit that follows leaves every table at the same moment.
// The host reads the tables one after another, so the changes are sorted by table first, into a temporary
// file.
#pragma once

#include <list>

#include "postgres/changes/change_rows.hpp"
#include "postgres/changes/stream.hpp"
#include "postgres/changes/subscription.hpp"
#include "postgres/connection.hpp"

namespace weir::pg {

class Capture {
 public:
  /// What a round hands to the next.
  struct Kept {
    std::unique_ptr<Stream> stream;
  };
  struct Member {
    FollowedTable table;
    std::function<void(const tables::RawRows&)> keep;  // Takes its changes.
    std::optional<ChangeRows> rows = {};
    tables::RawRows waiting = {};
  };

  /// Waits for news, where an earlier round has left its stream. Then lists the tables.
  Capture(ChangeOptions options, Services services, const TableChoice& choice);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  Client client() { return connection_->client(services_); }
  const std::shared_ptr<tables::RowSpool>& spool() const { return spool_; }
  bool is_from_start() const { return is_from_start_; }

  /// `table` is that option's value.
  Member& join(const std::string& table, std::optional<TableState> stored,
               std::function<void(const tables::RawRows&)> keep);
  /// Once all have joined: fixes the end, and hands out the changes. client() then sees the tables to copy.
  void gather();
  /// After gather().
  const Stamp& end_stamp() const { return end_stamp_; }
  std::string state_of(const Member& member) const;
  void committed();

 private:
  void list_tables(const TableChoice& choice);
  std::unique_ptr<Stream> connect_stream() const;
  void open_snapshot(const std::string& exported);
  void fix_end();
  void check_same_shapes();
  void start_stream();
  void read_changes();
  void hand_out();
  void close_stream();

  ChangeOptions options_;
  Services services_;
  Owner owner_;
  bool only_looks_;
  bool is_from_start_;
  Kept& kept_;
  std::unique_ptr<Stream> stream_;
  bool is_streaming_;
  std::optional<ScopedConnection> connection_;
  std::optional<Catalog> catalog_;
  MoneyStyle money_;
  std::shared_ptr<tables::RowSpool> spool_;

  std::set<std::string> listed_;               // The names of all the database's tables.
  std::map<std::string, ListedTable> chosen_;  // By their options, like the next.
  std::map<std::string, Shape> shapes_;
  std::list<Member> members_;

  std::optional<Subscription> subscription_;
  Lsn end_ = 0;
  Stamp end_stamp_;
  bool is_committed_ = false;
};

}  // namespace weir::pg
