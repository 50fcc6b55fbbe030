#include "planning/plan.hpp"

#include "job/templates.hpp"
#include "planning/blame.hpp"
#include "planning/bounds.hpp"
#include "planning/empty_input.hpp"
#include "planning/file_rules.hpp"
#include "planning/listing.hpp"
#include "planning/needs.hpp"

namespace weir::core {
namespace {

void create_instance(Node& node) { node.instance = std::make_unique<Instance>(node.services); }

/// An instance is made only so that it checks its options.
void check_action(Session& session, const Usage& action) {
  StepServices services(session, action, action.options);
  const Instance checked(services);
}

bool leads_to_limit(const Node& node, std::vector<bool>& seen) {
  for (const Edge* edge : node.readers()) {
    const Node& below = *edge->to;
    if (seen[below.index]) continue;
    seen[below.index] = true;
    if (below.is(WEIR_LIMITS) || leads_to_limit(below, seen)) return true;
  }
  return false;
}

void collect_sources(Node& node, std::vector<bool>& seen, std::vector<Node*>& sources) {
  if (seen[node.index]) return;
  seen[node.index] = true;
  if (node.role() == Role::Source) sources.push_back(&node);
  for (const auto& edge : node.inputs) collect_sources(*edge.from, seen, sources);
}

void sort_by_turn(std::vector<Node*>& nodes) {
  std::ranges::stable_sort(nodes, {},
                           [](const Node* node) { return std::pair(node->step, node->terms.turn); });
}

}  // namespace

Plan::Plan(Session& session, const JobSpec& job, Problems& problems)
    : lister(sources_of_tables), session_(session), job_(job) {
  for (const auto& spec : job.steps) {
    const auto node = nodes_.emplace(nodes_.end(), session, spec, steps_.size());
    steps_.push_back({node});
    if (spec.has_options()) blaming(spec, problems, [&] { create_instance(*node); });
  }
  for (const auto* actions : {&job.before, &job.after, &job.on_error}) {
    for (const auto& action : *actions) {
      if (action.has_options()) blaming(action, problems, [&] { check_action(session, action); });
    }
  }
  const std::size_t known = problems.all.size();
  check_files(problems);
  has_sound_files_ = problems.all.size() == known;
}

void Plan::check_files(Problems& problems) const {
  std::vector<const StepSpec*> specs;
  for (const auto& node : nodes_) specs.push_back(&node.spec);
  check_file_rules(job_, specs, session_, problems);
}

void Plan::bind(const OpenSource& open) {
  Problems problems;
  for (const std::size_t position : job_.upstream_first) {
    Step& step = steps_[position];
    if (!can_bind(*step.node)) continue;
    session_.check_stop();
    problems.attempt_in(step.node->spec, {}, [&] { bind_step(step, open); });
  }
  std::size_t index = 0;
  for (auto& node : nodes_) node.index = index++;
  problems.throw_if_any();
  if (patterns_.empty()) return;
  check_rereading(problems);
  if (has_sound_files_) check_files(problems);
  problems.throw_if_any();
}

bool Plan::can_bind(const Node& node) const {
  const auto& links = node.spec.links;
  const bool is_miswired = node.role() != Role::Source && links.empty();
  if (!node.instance || is_miswired) return false;
  return std::ranges::all_of(links, [&](const Link& link) { return steps_[link.step].is_bound; });
}

void Plan::bind_step(Step& step, const OpenSource& open) {
  Node& node = *step.node;
  if (node.role() == Role::Source) {
    step.is_bound = lists_tables(node.spec) ? open_tables(step, open) : open_one(node, open);
    return;
  }
  const auto& links = node.spec.links;
  if (std::ranges::any_of(links, [&](const Link& link) { return fans_out(link); })) {
    expand(step);
  } else {
    std::vector<Tap> taps;
    for (const auto& link : links) taps.push_back(tap_of(link));
    blaming(node.spec, [&] { bind_reader(node, taps); });
  }
  step.is_bound = true;
}

bool Plan::open_one(Node& source, const OpenSource& open) {
  blaming(source.spec, [&] { open(source); });
  const bool is_left_shut = source.outputs.empty();
  if (!is_left_shut) upstream_first_.push_back(&source);
  return !is_left_shut;
}

void Plan::bind_reader(Node& node, std::span<const Tap> taps) {
  for (const Tap& tap : taps) connect(*tap.from, tap.output, node, *tap.link);
  // Only now is the merged schema whole.
  for (auto& edge : node.inputs) {
    if (!edge.side) edge.conform = Conformer(edge.from->outputs[edge.output].schema, node.input);
  }
  bind_or_excuse(node);
  upstream_first_.push_back(&node);
}

void Plan::connect(Node& from, std::size_t output, Node& to, const Link& link) {
  Edge& edge = to.inputs.emplace_back(Edge{.from = &from, .output = output, .to = &to, .index = edge_count_});
  ++edge_count_;
  from.outputs[output].edges.push_back(&edge);
  if (link.side.empty()) {
    merge_into(to.input, from.outputs[output].schema, from.spec.id);
  } else {
    edge.side = to.inputs.size() - 1;
  }
}

void Plan::start() {
  for (auto node = upstream_first_.rbegin(); node != upstream_first_.rend(); ++node) {
    blaming((*node)->spec, [&] { work_out_needs(**node); });
  }
  for (auto& node : nodes_) {
    const Instance& instance = *node.instance;
    blaming(node.spec, [&] {
      if (node.role() == Role::Source) offer_bounds(node);
      if (node.role() == Role::Source) instance.call(instance.source().start, node.outputs[0].needs.data());
      if (node.role() == Role::Transform) instance.call(instance.transform().open);
    });
    if (!node.is(WEIR_EFFECTS)) continue;
    // Given a whole chunk, it would act on rows that a limit below then turns away.
    std::vector<bool> seen(nodes_.size());
    if (leads_to_limit(node, seen)) {
      node.input_rows = 1;
      node.services.chunk_rows = 1;
    }
  }
}

bool Plan::has_all_instances() const {
  return std::ranges::all_of(nodes_, [](const Node& node) { return node.instance != nullptr; });
}

std::vector<Node*> Plan::destinations() {
  std::vector<Node*> found;
  for (auto& node : nodes_) {
    if (node.role() == Role::Destination) found.push_back(&node);
  }
  sort_by_turn(found);
  return found;
}

std::vector<Node*> Plan::sources_in_order() {
  std::vector<bool> seen(nodes_.size());
  std::vector<Node*> sources;
  // Side inputs go first, so that an endless main input never waits for one.
  for (const auto& node : nodes_) {
    for (const auto& edge : node.inputs) {
      if (edge.side) collect_sources(*edge.from, seen, sources);
    }
  }
  std::vector<Node*> ends;
  for (auto& node : nodes_) {
    if (node.readers().empty()) ends.push_back(&node);
  }
  sort_by_turn(ends);
  for (Node* node : ends) collect_sources(*node, seen, sources);
  return sources;
}

}  // namespace weir::core
