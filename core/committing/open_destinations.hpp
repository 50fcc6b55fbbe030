// The destinations that have been opened, each with its files.
#pragma once

#include <map>
#include <set>

#include "committing/partition_writer.hpp"
#include "planning/node.hpp"

namespace weir::core {

/// Runs calls into a destination, on its clock.
void timed(Node& destination, const std::function<void(const Instance&)>& body);

/// The functions throw Problems or Stopped.
class OpenDestinations {
 public:
  explicit OpenDestinations(Session& session) : session_(session) {}
  OpenDestinations(const OpenDestinations&) = delete;
  OpenDestinations& operator=(const OpenDestinations&) = delete;
  /// Aborts those that have not been closed.
  ~OpenDestinations();

  /// In the order in which they were opened.
  const std::vector<Node*>& all() const { return open_; }

  // These three are as in Transaction.
  std::uint64_t open(Node& destination);
  void add_to_partitions(Node& destination, const Chunk& rows);
  void put_by(Node& destination);

  void prepare(Node& destination);
  void commit(Node& destination);
  /// In place of commit(), in a shard: gives its files to `take`, for the plan's commit to publish.
  void hand_over(Node& destination, const TakeParcel& take);
  /// It has made its last commit.
  void close(Node& destination) { std::erase(open_, &destination); }

 private:
  PartitionWriter* partitions_of(const Node& destination);

  Session& session_;
  std::vector<Node*> open_;
  std::map<const Node*, PartitionWriter> partitions_;
  std::set<const Node*> put_by_;  // Their formats have prepared for the next commit.
};

}  // namespace weir::core
