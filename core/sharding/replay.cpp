#include "sharding/replay.hpp"

#include "running/carrier.hpp"

namespace weir::core {

// The destinations' turns may put the sources in another order here than in a shard, so the frames are sorted
// by source first.
Replay::Replay(const PlanFolder& folder, Plan& plan, std::size_t shards, std::shared_ptr<FrameReader> earlier)
    : folder_(folder), events_(plan), is_recalled_(plan.nodes().size()), earlier_(std::move(earlier)) {
  for (const Node* source : plan.sources_in_order()) places_[source->index];
  for (std::size_t shard = 0; shard < shards; ++shard) {
    FrameReader file(folder.shard(shard));
    while (!file.is_at_end()) {
      const FrameReader::Frame frame = file.next();
      const auto source = places_.find(frame.tag);
      if (source == places_.end()) file.fail();
      source->second.push_back({shard, frame});
    }
  }
}

/// Null after the source's last frame.
std::unique_ptr<Replay::Piece> Replay::next_piece(const Node& source) {
  if (earlier_ && !earlier_->is_at_end())
    return std::make_unique<Piece>(Piece{.file = earlier_, .frame = earlier_->next(), .is_earlier = true});

  std::deque<Place>& places = places_.at(source.index);
  if (places.empty()) return nullptr;
  const Place place = places.front();
  places.pop_front();
  if (!file_ || open_shard_ != place.shard) file_ = std::make_shared<FrameReader>(folder_.shard(place.shard));
  open_shard_ = place.shard;
  return std::make_unique<Piece>(Piece{.file = file_, .frame = place.frame, .is_earlier = false});
}

OwnedSplit Replay::next_split(Node& source) {
  const auto free_piece = [](void* piece) { std::default_delete<Piece>()(static_cast<Piece*>(piece)); };
  return {next_piece(source).release(), free_piece};
}

/// A recalled step's bad rows come from the earlier attempt alone, and any other's from the shards alone.
bool Replay::counts(const BadRow& bad, const Piece& piece) const {
  return is_recalled_[bad.node->index] == piece.is_earlier;
}

void Replay::read(Node& /*source*/, void* split, Carrier& carrier) {
  const Piece& piece = *static_cast<const Piece*>(split);
  const StepClock::Lap untimed(carrier.clock(), nullptr);
  const Buffer bytes = piece.file->read(piece.frame);
  Unpacker in(bytes.view());
  while (!in.rest().empty()) {
    Event event = events_.read(in, carrier.shared().origin_files);
    if (const auto* bad = std::get_if<BadRow>(&event); bad && !counts(*bad, piece)) continue;
    if (auto* delivery = std::get_if<Delivery>(&event)) {
      carrier.cross(*delivery->edge, std::move(delivery->rows));
    } else {
      carrier.sink().take(std::move(event));
    }
  }
}

}  // namespace weir::core
