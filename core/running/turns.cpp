#include "running/turns.hpp"

namespace weir::core {
namespace {

void collect_sources(Node& node, std::vector<bool>& seen, std::vector<Node*>& sources) {
  if (seen[node.index]) return;
  seen[node.index] = true;
  if (node.role() == Role::Source) sources.push_back(&node);
  for (const auto& edge : node.inputs) collect_sources(*edge.from, seen, sources);
}

}  // namespace

std::vector<Node*> sources_in_order(Plan& plan) {
  std::vector<bool> seen(plan.nodes().size());
  std::vector<Node*> sources;
  // Side inputs go first, so that an endless main input never waits for one.
  for (const auto& node : plan.nodes()) {
    for (const auto& edge : node.inputs) {
      if (edge.side) collect_sources(*edge.from, seen, sources);
    }
  }
  for (auto& node : plan.nodes()) {
    if (!node.has_readers()) collect_sources(node, seen, sources);
  }
  return sources;
}

Turns::Turns(Plan& plan, Lane& lane, std::function<void(Node&)> finish)
    : lane_(lane), finish_(std::move(finish)), steps_(plan.nodes().size()), lines_(plan.edge_count()) {
  std::map<std::string, Node*> last_in_store;
  for (Node* node : plan.destinations()) {
    if (node->terms.store.empty()) continue;
    Node* previous = std::exchange(last_in_store[node->terms.store], node);
    steps_[node->index].previous = previous;
    if (previous) steps_[previous->index].next = node;
  }
}

bool Turns::waits_for_store(const Node& node) const {
  const Node* previous = steps_[node.index].previous;
  return previous && !steps_[previous->index].is_finished;
}

bool Turns::is_open(const Edge& edge) const {
  const Node& node = *edge.to;
  const std::size_t input = steps_[node.index].input;
  return input < node.inputs.size() && &node.inputs[input] == &edge && !waits_for_store(node);
}

std::size_t Turns::mark_parallel(const Node& node, std::size_t threads) {
  for (const auto& output : node.outputs) {
    for (const Edge* edge : output.edges) {
      const Node& below = *edge->to;
      if (!below.is_parallel() || !is_open(*edge)) continue;
      lane_.traffic().is_parallel[edge->index] = true;
      threads =
          mark_parallel(below, std::min<std::size_t>(threads, below.spec.concurrency.value_or(SIZE_MAX)));
    }
  }
  return threads;
}

void Turns::deliver(Edge& edge, const Traced& rows) {
  if (is_open(edge)) return lane_.enter(edge, rows);
  lane_.attempt(*edge.to, [&] { lines_[edge.index].spill.push(rows); });
}

void Turns::replay(Edge& edge) {
  Spill& spill = lines_[edge.index].spill;
  std::optional<Traced> rows;
  const auto pop = [&] { rows = spill.pop(edge.schema()); };
  for (Origin last; lane_.traffic().wants_input(*edge.to) && lane_.attempt(*edge.to, pop) && rows;) {
    // As from a source, what came of one record stays together.
    if (rows->origin(0) != std::exchange(last, rows->origin(rows->rows() - 1))) lane_.sink().take(ChunkEnd{});
    lane_.enter(edge, *rows);
  }
  lane_.sink().take(ChunkEnd{});
}

void Turns::catch_up(Node& destination) {
  Step& step = steps_[destination.index];
  for (; step.input < destination.inputs.size(); ++step.input) {
    Edge& edge = destination.inputs[step.input];
    replay(edge);
    if (!lines_[edge.index].has_ended) return;
  }
}

void Turns::advance(Node& node) {
  Step& step = steps_[node.index];
  if (step.is_finished || waits_for_store(node)) return;
  catch_up(node);
  if (step.input < node.inputs.size()) return;
  finish_(node);
  end(node);
}

void Turns::end(Node& node) {
  lane_.sink().take(ChunkEnd{});
  steps_[node.index].is_finished = true;
  for (const auto& output : node.outputs) {
    for (const Edge* edge : output.edges) lines_[edge->index].has_ended = true;
  }
  for (const auto& output : node.outputs) {
    for (const Edge* edge : output.edges) advance(*edge->to);
  }
  if (Node* next = steps_[node.index].next) advance(*next);
}

}  // namespace weir::core
