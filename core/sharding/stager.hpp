// Writes what the workers make of a shard's parts, in frames tagged with their source.
//
// The workers take rows as far as a run's would at that source's turn, short of a destination that must be
// open to encode. The rest is left to the commit, except on the way to files that the shard writes itself.
#pragma once

#include "running/first_failure.hpp"
#include "running/runner.hpp"
#include "sharding/event_bytes.hpp"
#include "sharding/shard_writer.hpp"

namespace weir::core {

class Stager final : EventHandler {
 public:
  Stager(Session& session, Plan& plan, const Manifest& manifest, EventWriter& out);

  /// Throws a step's failure, which another attempt may not meet. At a bad row that fails the job, it stops
  /// and gives that; the events so far let the commit fail as one process would.
  FirstFailure run();

  ShardWriter& files() { return files_; }

 private:
  Workload begin(Node& source) override;
  void finish(Node& node) override { files_.finish(node); }
  void take(Event event) override;

  bool carries_on(const Event& event);
  void end_chunk();
  void count(BadRow bad);
  [[noreturn]] void stop_short();

  Session& session_;
  EventWriter& out_;
  SourceFeed sources_;
  Division division_;
  Runner runner_;
  ShardWriter files_;
  bool has_open_chunk_ = false;
  std::uint64_t bad_rows_ = 0;
  FirstFailure fatal_;
  FirstFailure step_failure_;
  bool has_stopped_short_ = false;
};

}  // namespace weir::core
