// Feeds a commit's runner with the events that the shards staged. Each frame is a split, so checking and
// decoding them is shared among the workers, and so is whatever the shards had to leave undone.
#pragma once

#include <deque>
#include <map>
#include "running/feed.hpp"
#include "sharding/event_bytes.hpp"
#include "sharding/plan_folder.hpp"

namespace weir::core {

class Replay final : public Feed {
 public:
  /// Reads the first `shards` shards. `earlier` is null, or the bad rows of an earlier attempt's
  /// destinations, which come first.
  Replay(const PlanFolder& folder, Plan& plan, std::size_t shards, std::shared_ptr<FrameReader> earlier);

  /// A destination that has its rows already won't refuse any again, so its bad rows are those of then.
  void recall_bad_rows(const Node& destination) { is_recalled_[destination.index] = true; }

  OwnedSplit next_split(Node& source) override;
  void read(Node& source, void* split, Carrier& carrier) override;

 private:
  struct Piece {
    std::shared_ptr<const FrameReader> file;
    FrameReader::Frame frame;
    bool is_earlier;
  };

  struct Place {
    std::size_t shard;
    FrameReader::Frame frame;
  };

  std::unique_ptr<Piece> next_piece(const Node& source);
  bool counts(const BadRow& bad, const Piece& piece) const;

  const PlanFolder& folder_;
  EventReader events_;
  std::vector<bool> is_recalled_;

  std::shared_ptr<FrameReader> earlier_;
  std::map<std::size_t, std::deque<Place>> places_;  // By the source's index.
  std::shared_ptr<FrameReader> file_;
  std::size_t open_shard_ = 0;  // That of `file_`.
};

}  // namespace weir::core
