// A job's components, created for one run, with every schema worked out before the first row.
#pragma once

#include "planning/node.hpp"

namespace weir::core {

/// Destroying it closes every component, and discards every file that has not been committed.
class Plan {
 public:
  /// Creates the components, which has no effects. Throws Problems with every mistake that their options
  /// show.
  Plan(Session& session, const JobSpec& job);
  /// The same for a job that may have been read only in part, with the mistakes added to `problems`.
  Plan(Session& session, const JobSpec& job, Problems& problems);

  /// Opens the sources and works out the schemas. Throws Problems with what each step found, as far as the
  /// steps above it could be worked out. A source that `open_source` leaves shut is left out, with all below
  /// it.
  void bind(const std::function<void(Node&)>& open_source = &Node::open_source);

  /// Adds a step to a plan that is bound. `step` must outlive the plan.
  void append(const StepSpec& step);

  /// Tells each transform and source which columns are needed, and opens the transforms.
  void start();

  std::deque<Node>& nodes() { return nodes_; }
  std::size_t edge_count() const { return edges_; }
  std::vector<Node*> destinations();

 private:
  void create(Problems& problems);
  void connect(Node& node);
  void bind_reader(Node& node);
  void work_out_needs(Node& node);

  Session& session_;
  const JobSpec& job_;
  std::deque<Node> nodes_;
  std::vector<std::size_t> upstream_first_ = job_.upstream_first;
  std::vector<Needs> input_needs_;
  std::size_t edges_ = 0;
};

/// Runs `body`, and throws whatever goes wrong in it as a problem of that step or action.
template <class Body>
void blaming(const Usage& usage, Body body) {
  try {
    body();
  } catch (const Problems&) {
    throw;
  } catch (const std::exception&) {
    throw Problems(problem_in(usage, current_error()));
  }
}

}  // namespace weir::core
