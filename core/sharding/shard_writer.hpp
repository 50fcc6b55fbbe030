// Writes the destinations that a shard has files of its own for.
#pragma once

#include "committing/open_destinations.hpp"
#include "running/batch_writer.hpp"
#include "sharding/division.hpp"
#include "sharding/summary.hpp"

namespace weir::core {

/// Its functions throw Problems or Stopped. Destroying it discards the files, unless keep() has been called.
class ShardWriter {
 public:
  /// A destination for tables that other shards read stands down.
  ShardWriter(Session& session, Plan& plan, const Division& division);
  ShardWriter(const ShardWriter&) = delete;
  ShardWriter& operator=(const ShardWriter&) = delete;
  ~ShardWriter();

  /// Opens those that a source's rows will reach.
  void open_below(Node& node, Carrier& carrier);
  void write(const Encoded& rows);
  /// Does nothing for any other step.
  void finish(Node& node);

  /// Makes the files last, still unseen.
  const std::vector<StepParcel>& hand_over();
  void keep() { parcels_.clear(); }

 private:
  std::vector<Node*> nodes_;
  const Division& division_;
  OpenDestinations open_;
  std::map<const Node*, BatchWriter> writers_;
  std::set<const Node*> reached_;
  std::vector<StepParcel> parcels_;
};

}  // namespace weir::core
