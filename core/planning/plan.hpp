// A job's steps, created for one attempt at a run, with every schema worked out before the first row.
//
// The plan has steps of its own, since they are known only once the sources are open. A step with a link to
// every output of another is a template: binding puts a copy in its place for each of those outputs, with the
// id `ID:OUTPUT`. A step that reads a template is one too. A source with `tables` likewise gives way to
// a source for each table. expansion.cpp has the functions for both.
#pragma once

#include <list>

#include "planning/binding.hpp"

namespace weir::core {

/// Destroying it closes every component, and discards every file that has not been committed.
class Plan {
 public:
  using OpenSource = std::function<void(Node&)>;

  /// Creates the components, which has no effects, and adds the mistakes that their options show to
  /// `problems`. The job may have been read only in part, and must outlast the plan.
  Plan(Session& session, const JobSpec& job, Problems& problems);

  /// Puts a source for each table in the place of each that has `tables`, if `may_list` allows it. The others
  /// are left shut. Gives whether there were any. Throws Problems.
  bool list_tables(const std::function<bool(const StepSpec&)>& may_list);

  /// Gives list_tables() the sources of one step's tables. By default it is sources_of_tables().
  std::function<std::vector<StepSpec>(Node&)> lister;

  /// Opens the sources and works out the schemas. Throws Problems with what each step found, as far as the
  /// steps above it could be worked out. A source that `open` leaves shut is left out, with all below it.
  void bind(const OpenSource& open);

  /// Tells each transform and source which columns are needed, and opens the transforms.
  void start();

  bool has_all_instances() const;
  /// Whether a source with `tables` has not given way to its tables.
  bool awaits_tables() const;

  /// In job order.
  std::list<Node>& nodes() { return nodes_; }
  /// Those that are bound, each before all that read it.
  const std::vector<Node*>& upstream_first() const { return upstream_first_; }
  std::size_t edge_count() const { return edge_count_; }
  /// In job order, but those of one template by their turns.
  std::vector<Node*> destinations();
  /// In an order that makes few rows wait.
  std::vector<Node*> sources_in_order();

  /// One for each node, but one for all the tables of a source.
  std::vector<StepReport> reports() const;
  /// For each template, under its own id: the sums of its copies' counts.
  std::vector<StepReport> template_totals() const;

 private:
  /// What has become of a step of the job.
  struct Step {
    std::list<Node>::iterator node;  // Among `patterns_`, once it is expanded.
    bool is_bound = false;
    bool is_listed = false;  // Or it was left shut.
    bool is_expanded = false;
    std::vector<std::pair<std::string, Node*>> copies;  // By the output that each stands for.
    std::vector<std::string> tables;  // All that a source has chosen, even those that nobody reads.
  };

  /// The output that a link reads.
  struct Tap {
    Node* from;
    std::size_t output;
    const Link* link;
  };
  /// By the name of the copy that reads them, in the order of the outputs.
  using NamedTaps = std::vector<std::pair<std::string, std::vector<Tap>>>;

  void check_files(Problems& problems) const;
  bool can_bind(const Node& node) const;
  void bind_step(Step& step, const OpenSource& open);
  bool open_one(Node& source, const OpenSource& open);
  void bind_reader(Node& node, std::span<const Tap> taps);
  void connect(Node& from, std::size_t output, Node& to, const Link& link);

  void expand_source(Step& step);
  bool open_tables(Step& step, const OpenSource& open);
  bool fans_out(const Link& link) const;
  Tap tap_of(const Link& link) const;
  NamedTaps taps_of_each(const Link& link) const;
  NamedTaps taps_of_copies(const StepSpec& pattern) const;
  void expand(Step& step);
  Node& add_copy(Step& step, StepSpec spec);
  void set_aside(Step& step);
  void check_rereading(Problems& problems) const;
  static StepReport total_of(const Step& step);

  Session& session_;
  const JobSpec& job_;
  std::vector<Step> steps_;
  std::list<Node> patterns_;  // What copies have replaced. It outlasts them, as a source may use its lister.
  std::list<Node> nodes_;
  std::vector<Node*> upstream_first_;  // Those that are bound.
  std::size_t edge_count_ = 0;
  bool has_sound_files_ = false;  // As far as the job itself shows.
};

}  // namespace weir::core
