#include "running/tails.hpp"
#include "native/at_scope_end.hpp"

namespace weir::core {
namespace {

/// Fewer take less time than it does to hand them to a thread.
constexpr std::size_t least_shared_rows = 64;
constexpr std::size_t tail_window_bytes = std::size_t{4} << 20;

}  // namespace

Tails::Tails(SharedState& shared, Plan& plan, Sink& handler, bool commits_midway)
    : shared_(shared), handler_(handler), window_(tail_window_bytes) {
  const auto has_effects = [](const Node& node) {
    return node.role() != Role::Destination && node.is(WEIR_EFFECTS);
  };
  if (shared.session.threads == 1 || commits_midway || std::ranges::any_of(plan.nodes(), has_effects)) return;

  // Each step comes after all those below it.
  const std::vector<Node*>& nodes = plan.upstream_first();
  for (auto each = nodes.rbegin(); each != nodes.rend(); ++each) {
    const Node& node = **each;
    if (node.inputs.size() != 1 || node.most_threads() < shared.session.threads) continue;
    const auto is_tail = [&](const Edge* edge) { return shared.tail_edges[edge->index]; };
    shared.tail_edges[node.inputs.front().index] =
        node.partial || std::ranges::all_of(node.readers(), is_tail);
  }
}

bool Tails::is_open_tail(const Edge& edge, const InputScheduler& scheduler) const {
  const Node& node = *edge.to;
  if (!shared_.tail_edges[edge.index] || !node.is_parallel() || !scheduler.is_open(edge)) return false;
  const auto is_open = [&](const Edge* below) { return is_open_tail(*below, scheduler); };
  return node.partial || std::ranges::all_of(node.readers(), is_open);
}

bool Tails::take(const Delivery& delivery, const InputScheduler& scheduler) {
  if (!is_open_tail(*delivery.edge, scheduler)) return false;
  if (delivery.rows.rows() < least_shared_rows) {
    pass_all();
    return false;
  }

  const std::size_t count = shared_.session.threads;
  if (threads_.size() < count && threads_.size() <= outstanding_.size()) {
    try {
      threads_.emplace_back([this, worker = threads_.size()] { work(worker); });
    } catch (const std::system_error&) {
      if (threads_.empty()) return false;  // Fewer threads give the same result.
    }
  }
  pass_until(2 * count - 1);
  outstanding_.push_back(false);
  const std::scoped_lock lock(mutex_);
  tasks_.push_back({delivery, &window_.open_at_once()});
  changed_.notify_one();
  return true;
}

void Tails::repeat_chunk_end() {
  if (!outstanding_.empty() && !is_passing_) outstanding_.back() = true;
}

void Tails::pass_until(std::size_t most_outstanding) {
  if (is_passing_) return;  // What the handler does with an event comes before the next.
  is_passing_ = true;
  const AtScopeEnd end_passing([this] { is_passing_ = false; });
  constexpr std::chrono::milliseconds between_looks_for_a_stop{50};

  while (!outstanding_.empty()) {
    shared_.session.check_stop();
    const bool waits = outstanding_.size() > most_outstanding;
    const auto now = std::chrono::steady_clock::now();
    Event event;
    if (window_.pop(event, waits ? now + between_looks_for_a_stop : now) != Window::Wait::Got) {
      if (!waits) return;
    } else if (!std::holds_alternative<SplitEnd>(event)) {
      handler_.take(std::move(event));
    } else {
      const bool ends_chunk = outstanding_.front();
      outstanding_.pop_front();
      if (ends_chunk) handler_.take(ChunkEnd{});
    }
  }
}

std::optional<Tails::Task> Tails::next_task() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_stopped_ || !tasks_.empty(); });
  if (is_stopped_) return std::nullopt;
  Task task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

void Tails::work(std::size_t worker) {
  SlotSink sink(window_);
  Carrier carrier(shared_, sink, worker, shared_.tail_edges);
  try {
    while (const std::optional<Task> task = next_task()) {
      sink.slot = task->slot;
      carrier.enter(*task->delivery.edge, task->delivery.rows);
      carrier.sink().take(SplitEnd{});
      window_.finish(*sink.slot);
    }
  } catch (const Stopped&) {
    return;
  } catch (const std::exception&) {
    shared_.session.is_halted = true;  // Out of memory, even for the event that would say so.
  }
}

void Tails::stop() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopped_ = true;
  }
  changed_.notify_all();
  window_.close();
  threads_.clear();
}

}  // namespace weir::core
