// A large table, read over several connections at once.
//
// One process of the server turns rows into bytes far more slowly than weir takes them. So each connection
// reads every Nth range of the table's pages, in one snapshot, and the rows are put back in the table's
// order.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "postgres/catalog.hpp"
#include "postgres/connection.hpp"
#include "tables/raw_rows.hpp"

namespace weir::pg {

class PageRanges {
 public:
  /// Gives the query for the rows that meet a condition.
  using Query = std::function<std::string(const std::string& condition)>;

  /// `first` is in a transaction that has locked the table, and must stay in it. Gives null where the table
  /// is small or not plain, or where more connections would not be safe or can't be had.
  static std::unique_ptr<PageRanges> start(const Client& first, const Address& address, const Relation& table,
                                           std::size_t connections, Query query);

  PageRanges(const PageRanges&) = delete;
  PageRanges& operator=(const PageRanges&) = delete;
  ~PageRanges();

  /// From the end on, it gives none.
  tables::RawRows fetch();

 private:
  struct Reader {
    std::unique_ptr<ScopedConnection> connection;
    std::deque<tables::RawRows> ready;  // An empty one ends a range.
    std::size_t ready_bytes = 0;
    std::exception_ptr failure;  // It follows those.
  };

  PageRanges(Services services, std::vector<Reader> readers, std::uint64_t pages, Query query);

  void read(std::size_t number);
  std::string condition_of(std::uint64_t range) const;
  bool hand_on(Reader& reader, tables::RawRows rows);

  Services services_;
  Query query_;
  std::uint64_t ranges_;
  std::uint64_t next_range_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Reader> readers_;
  bool is_ending_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace weir::pg
