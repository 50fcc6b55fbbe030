// A run's events as bytes, for another process with the same plan.
//
// Each starts with a letter, and goes on in the numbers and texts of bytes/packed.hpp:
//
//   E  ChunkEnd
//   T  Tally     step, rows in, rows out
//   F  Tally     the same, and the file that a source's rows are from
//   D  Delivery  edge, chunk (running/chunk_bytes.hpp), origins
//   C  Encoded   step, encoded chunk, each row's cost, origins
//   B  BadRow    step, message, hint, option, column, file, position, whether the record is JSON, the record
//
// A file is 0 for none, or 1 plus its source's step, its name and whether it counts records. Origins are a
// file and, if there is one, how far each row's position is from that of the row before.
#pragma once

#include "bytes/packed.hpp"
#include "planning/plan.hpp"
#include "running/event.hpp"
#include "sharding/frame_file.hpp"

namespace weir::core {

/// Writes events to a file, in frames that can each be read alone.
class EventWriter {
 public:
  EventWriter(const FramePath& where, const Secrets& secrets) : file_(where), secrets_(secrets) {}

  /// Takes the events above. An Encoded loses its rows' own columns.
  void write(const Event& event);
  /// Ends a frame, and gives the later ones this tag.
  void start(std::size_t tag);
  bool publish(std::string_view summary, Draft::IfThere if_there = Draft::IfThere::Replace);

 private:
  FrameWriter file_;
  const Secrets& secrets_;
  Packer frame_;
  std::size_t tag_ = 0;
};

/// Any thread may use one.
class EventReader {
 public:
  explicit EventReader(Plan& plan);

  Event read(Unpacker& in, OriginFiles& files) const;

 private:
  Node& node(Unpacker& in) const { return *nodes_[in.index(nodes_.size())]; }
  Tally read_tally(Unpacker& in) const;
  Encoded read_encoded(Unpacker& in, OriginFiles& files) const;
  BadRow read_bad_row(Unpacker& in, OriginFiles& files) const;

  std::vector<Node*> nodes_;
  std::vector<Edge*> edges_;
  std::vector<Schema> encoded_;  // For each step, as it was bound.
};

}  // namespace weir::core
