#include "running/runner.hpp"

#include "planning/blame.hpp"
#include "planning/closed_sources.hpp"
#include "running/workers.hpp"

namespace weir::core {
namespace {

/// A request to stop wakes nobody, so it is looked for this often.
constexpr std::chrono::milliseconds stop_interval{50};

}  // namespace

void halt(Session& session) {
  session.is_halted = true;
  throw Stopped{WEIR_CANCELLED};
}

Runner::Runner(Session& session, Plan& plan, Feed& feed, EventHandler& handler)
    : session_(session),
      plan_(plan),
      handler_(handler),
      shared_(session, plan, feed),
      carrier_(shared_, handler, std::nullopt, shared_.workers_cross),
      scheduler_(plan, carrier_, [&handler](Node& node) { handler.finish(node); }) {}

void Runner::run() {
  scheduler_.line_up(plan_);
  try {
    for (Node* source : plan_.sources_in_order()) {
      if (source->is_wanted()) stream(*source);
      close_once_read(*source);
      scheduler_.end(*source);
      if (!source->spec.table.empty()) ++session_.tables_read;
    }
  } catch (...) {
    report_times();
    throw;
  }
  report_times();
}

void Runner::stream(Node& source) {
  blaming(source.spec, [&] { open_to_read(source); });
  read(source, handler_.begin(source));
}

void Runner::read(Node& source, Workload workload) {
  switch (workload) {
    case Workload::None:
      read_alone(source);
      break;
    case Workload::Read:
      read_with_workers(source, source.most_threads());
      break;
    case Workload::ReadAndCarry:
      read_with_workers(source, open_edges_to_workers(source, source.most_threads()));
      shared_.workers_cross.assign(plan_.edge_count(), false);
      break;
  }
}

void Runner::read_alone(Node& source) {
  while (source.is_wanted()) {
    const OwnedSplit split = carrier_.next_split(source);
    if (!split) return;
    carrier_.read(source, split.get());
  }
}

void Runner::read_with_workers(Node& source, std::size_t count) {
  Workers workers(shared_, source, count);
  try {
    while (source.is_wanted()) {
      const auto deadline = std::min(handler_.deadline(), EventHandler::Clock::now() + stop_interval);
      Event event;
      const Window::Wait outcome = workers.window().pop(event, deadline);
      session_.check_stop();
      if (outcome == Window::Wait::End) return;
      if (outcome == Window::Wait::Got) handler_.take(std::move(event));
      handler_.tick();
    }
  } catch (...) {
    session_.is_halted = true;  // Or the workers, who are waited for, might go on for ever.
    throw;
  }
}

/// Lets workers cross each edge below `node` that needs no order. Gives how many of `count` the steps there
/// allow.
std::size_t Runner::open_edges_to_workers(const Node& node, std::size_t count) {
  for (const Edge* edge : node.readers()) {
    const Node& below = *edge->to;
    if (!below.is_parallel() || !scheduler_.is_open(*edge)) continue;
    shared_.workers_cross[edge->index] = true;
    count = std::min(count, below.most_threads());
    if (!below.partial) count = open_edges_to_workers(below, count);
  }
  return count;
}

void Runner::report_times() {
  for (auto& node : plan_.nodes())
    node.report.seconds += static_cast<double>(shared_.times[node.index]) / 1e9;
}

}  // namespace weir::core
