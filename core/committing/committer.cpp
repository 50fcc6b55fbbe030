#include "committing/committer.hpp"

#include <fmt/core.h>

#include "committing/guards.hpp"
#include "messages/wording.hpp"
#include "planning/blame.hpp"

namespace weir::core {
namespace {

/// The destinations that are no files, in job order, but with those of one store together. The first of a
/// store to commit does so for all, and a failure before the others would report them as not committed.
std::vector<Node*> stores_in_order(const std::vector<Node*>& destinations) {
  std::vector<Node*> order;
  for (Node* node : destinations) {
    if (node->is(WEIR_FILES)) continue;
    const std::string& store = node->terms.store;
    const auto shares_store = [&](const Node* other) {
      return !store.empty() && other->terms.store == store;
    };
    const auto last_of_store = std::find_if(order.rbegin(), order.rend(), shares_store);
    order.insert(last_of_store == order.rend() ? order.end() : last_of_store.base(), node);
  }
  return order;
}

std::vector<Node*> files_among(std::vector<Node*> destinations) {
  std::erase_if(destinations, [](const Node* node) { return !node->is(WEIR_FILES); });
  return destinations;
}

}  // namespace

void count_changes(Node& destination, StepReport& report) {
  const auto* table = destination.instance->extension<weir_destination_changes>();
  if (!table || !table->count) {
    report.inserted = report.rows_out;
    return;
  }
  if (destination.instance->is_stood_down()) return;
  weir_changes changes{sizeof changes};
  timed(destination, [&](const Instance& instance) { instance.call(table->count, &changes); });
  report.inserted = changes.inserted;
  report.updated = changes.updated;
  report.deleted = changes.deleted;
}

Committer::Committer(Session& session, Plan& plan, States& states, CommitHooks hooks)
    : session_(session),
      plan_(plan),
      states_(states),
      hooks_(std::move(hooks)),
      rejects_(session, plan.nodes().size()),
      open_(session) {
  rejects_.open();
}

void Committer::set_aside(const BadRow& bad) {
  hooks_.on_set_aside(bad);
  rejects_.add(bad);
}

/// Such a load has met --min-rows already, before its first commit.
bool Committer::is_resumed() const { return session_.load && session_.load->is_resumed; }

bool Committer::may_commit() { return is_resumed() || rows_read(plan_) >= session_.min_rows(); }

void Committer::commit_last() {
  if (!is_resumed()) check_min_rows(session_.min_rows(), rows_read(plan_));
  commit_all(true);
  acknowledge();
  if (rejects_.count() == 0) return;
  session_.log(Level::Warning, fmt::format("{} went to {}", count_of(rejects_.count(), "bad row"),
                                           session_.numbered(session_.context.rejects)));
}

void Committer::prepare_all(bool is_last) {
  rejects_.check_share(rows_read(plan_));
  // A state says how long its files are, and goes into a transaction before that prepares.
  for (Node* node : files_among(open_.all())) open_.prepare(*node);
  states_.store(open_.all(), is_last);
  for (Node* node : open_.all()) {
    if (!node->is(WEIR_FILES)) open_.prepare(*node);
  }
  rejects_.prepare();
  hooks_.on_prepared();
}

void Committer::commit_all(bool is_last) {
  prepare_all(is_last);
  session_.check_stop();
  const Shield shield(session_);
  const std::vector<Node*> stores = stores_in_order(open_.all());
  if (session_.remembers) rejects_.commit();
  for (Node* node : stores) {
    if (!states_.is_home(*node)) commit_one(*node, is_last);
  }
  if (!session_.remembers) rejects_.commit();
  for (Node* node : files_among(open_.all())) commit_one(*node, is_last);
  for (Node* node : stores) {
    if (states_.is_home(*node)) commit_one(*node, is_last);
  }
  states_.committed();
}

void Committer::commit_one(Node& destination, bool is_last) {
  leave_crash_note(CrashNote::Published);  // A crash in a commit leaves it in doubt.
  open_.commit(destination);
  timed(destination, [&](const Instance& /*instance*/) { hooks_.on_commit(destination); });
  destination.report.committed = true;
  session_.mark_published();
  if (is_last) open_.close(destination);
  count_changes(destination, destination.report);
}

void Committer::acknowledge() {
  const Shield shield(session_);
  for (const auto& node : plan_.nodes()) {
    if (node.role() != Role::Source) continue;
    const Instance& instance = *node.instance;
    const std::uint64_t records = node.report.rows_out + node.report.rows_rejected;
    blaming(node.spec, [&] { instance.call(instance.source().committed, records); });
  }
}

}  // namespace weir::core
