// What a carrier produces. Everything that a run can be observed by travels as an event, in row order, so the
// outcome is the same however the work was shared out.
#pragma once

#include <variant>

#include "planning/node.hpp"
#include "running/origin.hpp"

namespace weir::core {

/// A step took or gave rows.
struct Tally {
  Node* node;
  std::size_t rows_in;
  std::size_t rows_out;
  Traced origins = {};  // Of a source's rows, without their columns.
};

/// Rows for a step that can't take them on this thread.
struct Delivery {
  Edge* edge;
  Traced rows;
};

/// What a transform that gathers has reduced some rows to.
struct Partial {
  Node* node;
  Chunk result;
};

/// Rows ready for a destination.
struct Encoded {
  Node* node;
  Traced rows;  // Without columns, unless they may be needed for the rejects.
  Chunk encoded;
  Column costs;  // Ints.
};

struct BadRow {
  /// For one of a source's own. `line` holds what the result points to.
  Records as_record(std::int64_t& line) const {
    line = static_cast<std::int64_t>(origin.position);
    if (!origin.file) return {"", 1};
    const bool has_line = !origin.file->counts_records && line > 0;
    return {origin.file->name, 1, {&line, has_line ? 1U : 0U}};
  }

  Node* node;
  Error why;
  Origin origin;
  std::string record;  // For the rejects: the row as JSON, or else the input's own text.
  bool is_json;
};

struct Failure {
  Node* node;
  Error error;
};

/// Where commits come midway: a source's own rows. All that came of them follows, up to a ChunkEnd.
struct SourceRows {
  Node* node;
  Traced rows;
};

/// All that came of one chunk of the source has gone before.
struct ChunkEnd {};

/// All that came of one split of the source has gone before, its bad records too.
struct SplitEnd {
  Node* node;
};

using Event =
    std::variant<ChunkEnd, SplitEnd, Tally, Delivery, Encoded, BadRow, Failure, SourceRows, Partial>;

class Sink {
 public:
  virtual ~Sink() = default;
  /// May wait. Throws only Stopped.
  virtual void take(Event event) = 0;
};

}  // namespace weir::core
