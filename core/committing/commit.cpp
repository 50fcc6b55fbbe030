#include "committing/commit.hpp"

#include "planning/plan.hpp"

namespace weir::core {
namespace {

/// Runs a call into a destination, on its clock.
template <class Body>
void timed(const Node& node, StepReport& report, Body body) {
  const auto start = std::chrono::steady_clock::now();
  blaming(node.spec, body);
  report.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The first destination of a store to commit does so for all, so the others must follow it at once: a
/// failure in between would report them as not committed.
void gather_stores(std::vector<Node*>::iterator next, std::vector<Node*>::iterator end) {
  while (next != end) {
    const auto& store = (*next++)->terms.store;
    if (store.empty()) continue;
    next = std::stable_partition(next, end, [&](const Node* node) { return node->terms.store == store; });
  }
}

}  // namespace

Commits::~Commits() {
  const Shield shield(session_);
  for (auto node = open_.rbegin(); node != open_.rend(); ++node) {
    const Instance& instance = *(*node)->instance;
    instance.tell(instance.destination().abort);
  }
}

std::uint64_t Commits::open(Node& destination) {
  session_.check_stop();
  std::uint64_t overhead = 0;
  timed(destination, steps_[destination.index], [&] {
    if (auto& output = destination.around.files.output) output->open();
    open_.push_back(&destination);
    destination.instance->call(destination.instance->destination().open, &overhead);
  });
  return overhead;
}

void Commits::commit_all(bool is_last) {
  for (Node* node : open_) {
    session_.check_stop();
    timed(*node, steps_[node->index], [&] {
      node->instance->call(node->instance->destination().prepare);
      if (auto& output = node->around.files.output) output->prepare();
    });
  }
  rejects_.prepare();
  on_prepared();
  session_.check_stop();

  const Shield shield(session_);
  std::vector<Node*> order = open_;
  const auto files =
      std::ranges::stable_partition(order, [](const Node* node) { return !node->is(WEIR_FILES); });
  gather_stores(order.begin(), files.begin());
  const auto commit_each = [&](auto begin, auto end) {
    for (; begin != end; ++begin) {
      commit_one(**begin);
      if (is_last) std::erase(open_, *begin);
    }
  };
  commit_each(order.begin(), files.begin());
  rejects_.commit();
  commit_each(files.begin(), files.end());
}

void Commits::commit_one(Node& node) {
  leave_crash_note(CrashNote::Published);  // A crash in a commit leaves it in doubt.
  timed(node, steps_[node.index], [&] {
    node.instance->call(node.instance->destination().commit);
    if (auto& output = node.around.files.output) output->commit();
  });
  steps_[node.index].committed = true;
  session_.mark_published();
}

}  // namespace weir::core
