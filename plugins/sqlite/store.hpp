// The one connection and transaction of all the destinations that write one database.
#pragma once

#include <deque>

#include "sqlite/plan_records.hpp"
#include "sqlite/target.hpp"

namespace weir::sqlite {

/// Used only on the thread that started the run. A transaction starts with its first row, so the database is
/// not locked while the input is idle.
class Store {
 public:
  /// The run's store for a database. From here on, is_written() says so.
  static Store& of(const Location& location, Services services);
  static bool is_written(const Location& location, Services services);

  explicit Store(Location location);

  /// The same text for every spelling of the database.
  const std::string& identity() const { return identity_; }

  /// Called for each destination as it is constructed, in job order.
  Target& add(tables::TableOptions options, Schema stream);

  /// Connects, and works out how every target's rows will be stored, without changing the database.
  void open(Services services);
  /// Gives whether the database has the record. If not, it is added in the next transaction.
  bool keep(PlanRecord record, Services services);
  /// Starts a transaction unless one is under way. The first one empties the tables to be replaced.
  void begin();

  // Every destination calls these, and the first to do so acts for all.
  void prepare();
  void commit(Services services);
  /// Rolls back what is not committed, and disconnects.
  void close() noexcept;

 private:
  enum class State : std::uint8_t {
    Idle,
    Defined,  // In a transaction, with every table in place.
    Writing,
    Prepared,
  };

  void define();
  void roll_back() noexcept;
  void check_still_there();

  Location location_;
  std::string identity_;
  std::optional<NewFile> new_file_;
  std::optional<Connection> connection_;
  std::deque<Target> targets_;
  TextList to_replace_;  // Until the first commit.
  std::vector<PlanRecord> to_record_;
  State state_ = State::Idle;
  bool nested_ = false;  // The transaction is a savepoint in the lender's.
};

}  // namespace weir::sqlite
