// A step of a plan, and the edges that join it to others.
#pragma once

#include <deque>
#include <weir/facts.hpp>
#include <weir/need.hpp>
#include <weir/report.hpp>
#include <weir/state.hpp>

#include "planning/instance.hpp"
#include "planning/merge.hpp"
#include "planning/partitioning.hpp"
#include "planning/source_input.hpp"

namespace weir::core {

struct Node;

struct Edge {
  Node* from;
  std::size_t output;
  Node* to;
  std::optional<std::size_t> side;  // Which side input of `to`, if it is one.
  Conformer conform;                // To the merged schema of the main input.
  std::size_t index;                // Among all the plan's edges.

  /// Of the chunks that arrive.
  const Schema& schema() const;
};

struct NodeOutput {
  std::string name;
  Schema schema;
  std::vector<Edge*> edges;
  std::vector<std::uint8_t> needs;
  TableFacts facts;
};

/// What a destination's `bind` said.
struct Terms {
  std::optional<Schema> encoded;
  std::uint64_t default_max_size = 0;
  bool rejects_late = false;
  std::string store;
  std::optional<std::string> encoding;  // Not UTF-8, and what the encoded rows will be converted to.
  std::uint32_t sight = 0;              // WEIR_SEES_ROWS and so on, once it is open.
  std::uint64_t turn = 0;               // See weir_destination_turn.
  bool is_stated = false;               // It has been bound.
  bool takes_chunks_as_batches = false;
};

/// See empty_input.hpp.
struct Excuse {
  Error complaint;
  bool is_bound;  // With no columns. If not, its instance has stood down.
  bool is_news;   // The user is yet to be told.
};

struct Node {
  Node(Session& session, StepSpec spec_, std::size_t step_);

  Role role() const { return spec.info.role; }
  bool is(std::uint32_t flag) const { return spec.info.is(flag); }
  /// Whether somebody will read what it makes.
  bool is_wanted() const { return services.is_wanted; }
  bool has_side_inputs() const;
  /// Whether it has not stood down.
  bool has_work() const { return !instance->is_stood_down(); }
  /// Whether it may work on several chunks at once.
  bool is_parallel() const;
  /// Whether it is a transform that may keep rows until its input ends.
  bool holds_rows() const;
  /// How many threads may be in it at once.
  std::size_t most_threads() const;
  /// The columns that a destination's instances are given.
  const Schema& written_schema() const { return partitioning ? partitioning->file_schema() : input; }
  /// The edges from all its outputs.
  std::vector<Edge*> readers() const;

  const StepSpec spec;
  const std::size_t step;  // Its place in the job, which the copies of a template share.
  std::size_t index;       // Its place in the plan, once that is bound.
  StepServices services;
  StepReport report;  // Only the ordering thread writes to it.

  Schema input;
  Needs input_needs;
  std::deque<Edge> inputs;  // In the order in which they are read.
  std::vector<NodeOutput> outputs;
  std::size_t input_rows;  // The most that one call is given.
  bool is_serial;          // No worker may call it.

  bool wants_places = false;                 // Of a transform: see weir_transform_places.
  std::optional<Schema> partial;             // Of a transform that gathers: see abi/gather.h.
  SourceInput reading;                       // Of a source.
  Terms terms;                               // Of a destination.
  std::optional<Partitioning> partitioning;  // Of a destination with `partition_by`, once it is bound.
  /// Of a destination that says where it writes, in a job that remembers.
  std::optional<WriteTarget> target;
  std::optional<Excuse> excuse;

  // Last, so that they are destroyed before what they point to.
  std::unique_ptr<Instance> instance;
  std::vector<std::unique_ptr<Instance>> further_instances;  // See transform_instance().
};

}  // namespace weir::core
