// Feeds a commit's runner with the events that the shards staged. Each frame is a split, so checking and
// decoding them is shared among the workers, and so is whatever the shards had to leave undone.
#pragma once

#include "running/feed.hpp"
#include "sharding/event_bytes.hpp"
#include "sharding/plan_folder.hpp"

namespace weir::core {

class Replay final : public Feed {
 public:
  /// Reads the first `shards` shards.
  Replay(const PlanFolder& folder, Plan& plan, std::size_t shards)
      : folder_(folder), events_(plan), shards_(shards), is_recalled_(plan.nodes().size()) {}

  /// The bad rows of an earlier attempt's destinations, which come first.
  void start_with(std::shared_ptr<FrameReader> earlier) { file_ = earlier_ = std::move(earlier); }
  /// A destination that has its rows already won't refuse any again, so its bad rows are those of then.
  void recall_bad_rows(const Node& destination) { is_recalled_[destination.index] = true; }

  OwnedSplit next_split(Node& source) override;
  void read(void* split, Lane& lane) override;

 private:
  const PlanFolder& folder_;
  EventReader events_;
  std::size_t shards_;
  std::vector<bool> is_recalled_;
  std::shared_ptr<FrameReader> earlier_;

  std::size_t next_shard_ = 0;
  std::shared_ptr<FrameReader> file_;
  std::optional<FrameReader::Frame> frame_;  // Found, and waiting for its source's turn.
};

}  // namespace weir::core
