// Acts on a run's events, in row order: counts, delivers rows to stateful steps and to batches, sets bad rows
// aside, and commits midway.
//
// A commit falls after an exact count of a source's records, which a worker can't know while the splits
// before its own are still being read. So workers carry each chunk on as if no commit fell inside it. Where
// one does, their work on that chunk is dropped and done again here, in pieces. They ran only stateless
// steps, so nothing shows it.
#pragma once

#include "running/batch_writer.hpp"
#include "running/commit_policy.hpp"
#include "running/first_failure.hpp"
#include "running/runner.hpp"
#include "running/showing.hpp"
#include "running/tails.hpp"
#include "running/transaction.hpp"

namespace weir::core {

class Dispatcher : EventHandler {
 public:
  Dispatcher(Session& session, Plan& plan, Feed& feed, Transaction& transaction, CommitPolicy policy);

  /// Opens the destinations, and runs until every step has finished. Throws Problems or Stopped. The bad rows
  /// that were set aside point to their origins, which last as long as this does.
  void run();

 private:
  Workload begin(Node& source) override;
  void finish(Node& node) override;
  Clock::time_point deadline() const override;
  void tick() override;
  void take(Event event) override;

  void handle(ChunkEnd end);
  void handle(SplitEnd end);
  void handle(const Tally& tally);
  void handle(const Delivery& delivery);
  void handle(const Encoded& encoded);
  void handle(const Partial& partial);
  void handle(BadRow& bad);
  void handle(Failure& failure);
  void handle(const SourceRows& read);

  void open_destinations();
  void open(Node& destination);
  void open_all_below(Node& node);
  void stop_with_all_below(Node& node);
  [[noreturn]] void end_search_for_first_failure();

  void send_in_pieces(Node& source, const Traced& rows);
  void count_records(std::uint64_t records);
  std::size_t rows_before_commit(std::size_t available);
  bool is_inside_chunk() const;
  void commit_if_due();
  void commit_midway();
  bool would_pass_waiting_rows();
  bool may_hold_rows();

  Session& session_;
  Plan& plan_;
  Transaction& transaction_;
  Runner runner_;
  Demand& demand_;
  std::vector<std::optional<BatchWriter>> writers_;
  std::vector<bool> is_reached_;  // By open_all_below().
  std::optional<std::uint64_t> insert_max_;
  BadRowShower bad_row_shower_;

  FirstFailure failure_;
  bool is_ending_search_ = false;
  std::size_t tallies_since_failure_ = 0;

  CommitPolicy policy_;
  // Between a SourceRows and its ChunkEnd, one of these is set.
  std::uint64_t records_in_chunk_ = 0;
  bool drops_chunk_ = false;
  bool has_warned_of_waiting_ = false;

  Tails tails_;  // Last, as its threads use the rest.
};

}  // namespace weir::core
