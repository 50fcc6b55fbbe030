#include "sharding/replay.hpp"

#include "running/lane.hpp"

namespace weir::core {
namespace {

struct Piece {
  std::shared_ptr<const FrameReader> file;
  FrameReader::Frame frame;
};

}  // namespace

OwnedSplit Replay::next_split(Node& source) {
  while (!frame_) {
    if (file_) frame_ = file_->next();
    if (frame_) break;
    if (next_shard_ == shards_) return nullptr;
    file_ = std::make_shared<FrameReader>(folder_.shard(next_shard_++));
  }
  if (file_ != earlier_ && frame_->tag != source.index) {
    file_->read(*frame_);  // A damaged tag must not pass for the end of this source.
    return nullptr;
  }
  return {std::make_unique<Piece>(Piece{file_, *std::exchange(frame_, std::nullopt)}).release(),
          [](void* piece) { std::default_delete<Piece>()(static_cast<Piece*>(piece)); }};
}

void Replay::read(void* split, Lane& lane) {
  const Piece& piece = *static_cast<const Piece*>(split);
  const Lane::Timing untimed(lane, nullptr);
  const Buffer bytes = piece.file->read(piece.frame);
  for (Unpacker in(bytes.view()); !in.rest().empty();) {
    Event event = events_.read(in, lane.traffic().origin_files);
    if (auto* delivery = std::get_if<Delivery>(&event)) {
      lane.cross(*delivery->edge, std::move(delivery->rows));
      continue;
    }
    const auto* bad = std::get_if<BadRow>(&event);
    if (!bad || is_recalled_[bad->node->index] == (piece.file == earlier_))
      lane.sink().take(std::move(event));
  }
}

}  // namespace weir::core
