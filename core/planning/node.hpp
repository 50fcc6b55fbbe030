// A step of a plan: its instances, its schemas and its edges.
#pragma once

#include <deque>
#include <weir/need.hpp>

#include "files/glob.hpp"
#include "planning/instance.hpp"
#include "planning/merge.hpp"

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
};

/// What a destination's `bind` said.
struct Terms {
  std::optional<Schema> encoded;
  std::uint64_t default_max_size = 0;
  bool rejects_late = false;
  std::string store;
};

struct Node {
  Node(Session& session, const StepSpec& spec_, std::size_t index_);

  Role role() const { return spec.info.role; }
  bool is(std::uint32_t flag) const { return spec.info.is(flag); }
  /// Whether it may work on several chunks at once.
  bool is_parallel() const;
  /// How many threads may be in it at once.
  std::size_t most_threads() const;
  bool has_readers() const;

  // Each works out the node's schemas from its inputs', and throws Error.
  void open_source();
  void bind_transform();
  void bind_destination();

  // The stages of open_source(), for a plan and its shards to vary.
  void find_files();
  /// For `files`. It lives as long as this node, or until the next call.
  const weir_source_request* request();
  void declare(Schema columns);

  /// The transform's instance for a worker, made when it is first asked for. Only that worker may ask.
  Instance& instance_for(std::size_t worker);

  /// Tells an instance of the transform what is needed of its outputs, and gives what it needs of its input.
  Needs ask_needs(const Instance& asked) const;

  const StepSpec& spec;
  std::size_t index;
  Surroundings around;

  Schema input;
  std::deque<Edge> inputs;  // In the order in which they are read.
  std::vector<NodeOutput> outputs;
  std::size_t input_rows;  // The most that one call is given.

  std::vector<MatchedFile> files;  // Of a source.
  std::vector<weir_input> c_files;
  std::vector<std::pair<std::string, std::string>> pins;
  bool adds_filename = false;
  Schema own_schema;  // A source's, without the column that the host adds.

  Terms terms;
  bool is_serial;  // No worker may call it.

  // Last, so that they are destroyed before what they point to.
  std::unique_ptr<Instance> instance;
  std::vector<std::unique_ptr<Instance>> further_instances;

 private:
  struct SourceRequest : weir_source_request {
    Node* node;
  };

  SourceRequest request_{};

  std::vector<NodeOutput> bind(const Instance& bound) const;
};

}  // namespace weir::core
