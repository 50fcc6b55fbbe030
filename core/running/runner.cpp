#include "running/runner.hpp"

#include "running/workers.hpp"

namespace weir::core {
namespace {

using namespace std::chrono_literals;

/// Bounds the search for the first bad row, which a generator could make endless.
constexpr std::size_t max_tallies_after_failure = 100'000;

}  // namespace

Runner::Runner(Session& session, Plan& plan, Commits& commits, Rejects& rejects,
               std::vector<StepReport>& steps, CommitEvery every, Feed* feed)
    : session_(session),
      plan_(plan),
      commits_(commits),
      rejects_(rejects),
      steps_(steps),
      traffic_(session, plan, feed),
      lane_(traffic_, *this, std::nullopt),
      turns_(plan, lane_, [this](Node& node) { finish(node); }),
      writers_(steps.size()),
      every_(every) {}

Runner::~Runner() {
  for (const auto& node : plan_.nodes()) steps_[node.index].seconds += traffic_.seconds(node);
}

void Runner::run() {
  open_destinations();
  try {
    for (Node* source : sources_in_order(plan_)) {
      stream(*source);
      turns_.end(*source);
    }
  } catch (const Stopped&) {
    if (!failure_) throw;
  }
  if (failure_) throw Problems(std::move(*failure_));
}

void Runner::open_destinations() {
  const auto destinations = plan_.destinations();
  const bool any_remote =
      std::ranges::any_of(destinations, [](const Node* node) { return !node->is(WEIR_FILES); });
  const auto insert_max = any_remote ? insert_max_size(session_) : std::nullopt;
  for (Node* node : destinations) {
    writers_[node->index].emplace(lane_, *node, steps_[node->index], commits_.open(*node), insert_max);
  }
}

void Runner::stream(Node& source) {
  traffic_.is_parallel.assign(traffic_.is_parallel.size(), false);
  const std::size_t threads = source.most_threads();
  // With endless input the rows are cut at each commit first, and a timer must run while the source waits.
  if (every_) return order_events(source, threads);
  if (session_.threads > 1 && !source.is(WEIR_EFFECTS))
    return order_events(source, turns_.mark_parallel(source, threads));
  while (source.around.is_wanted) {
    const OwnedSplit split = lane_.next_split(source);
    if (!split) return;
    lane_.read(source, split.get());
    take(ChunkEnd{});
  }
}

void Runner::order_events(Node& source, std::size_t threads) {
  if (!source.around.is_wanted) return;
  Workers workers(traffic_, source, threads);
  try {
    while (source.around.is_wanted) {
      Event event;
      const auto wait = workers.window().pop(event, std::min(commit_due_, Clock::now() + 50ms));
      session_.check_stop();
      if (wait == Window::Wait::End) return;
      if (wait == Window::Wait::Got) take(std::move(event));
      if (Clock::now() >= commit_due_) commit_so_far();
    }
  } catch (...) {
    session_.is_halted = true;
    throw;
  }
}

void Runner::finish(Node& node) {
  node.role() == Role::Transform ? lane_.finish(node) : writers_[node.index]->finish();
}

void Runner::take(Event event) {
  session_.check_stop();
  try {
    std::visit([this](auto& each) { handle(each); }, event);
  } catch (Problems& problems) {
    failure_ = std::move(problems.all.front());
    halt();
  }
}

void Runner::halt() {
  session_.is_halted = true;
  throw Stopped{WEIR_CANCELLED};
}

void Runner::handle(ChunkEnd /*end*/) {
  if (failure_) end_search();
}

void Runner::handle(const Tally& tally) {
  if (failure_ && ++tallies_since_failure_ > max_tallies_after_failure) halt();
  // What workers did beyond a limit never happened.
  const Node& node = *tally.node;
  if (traffic_.wants_input(node)) steps_[node.index].rows_in += tally.rows_in;
  if (node.around.is_wanted) steps_[node.index].rows_out += tally.rows_out;
  if (node.role() == Role::Source) session_.source_rows += tally.rows_out;
}

void Runner::handle(const Delivery& delivery) {
  Node& node = *delivery.edge->to;
  const Origin origin = delivery.rows.origin(0);
  const bool acts = node.role() == Role::Transform && node.is(WEIR_EFFECTS);
  if (acts ? !is_before_failure(origin) : is_past_failure(origin)) traffic_.stop_input(node);
  if (traffic_.wants_input(node)) turns_.deliver(*delivery.edge, delivery.rows);
}

void Runner::handle(const Encoded& encoded) {
  const Origin origin = encoded.rows.origin(0);
  if (is_past_failure(origin)) traffic_.stop_input(*encoded.node);
  if (is_before_failure(origin)) writers_[encoded.node->index]->write(encoded);
}

void Runner::handle(BadRow& bad) {
  Node& node = *bad.node;
  if (!traffic_.wants_input(node) && !is_ending_) return;
  if (!rejects_.are_kept()) return note_fatal(std::move(bad));
  ++steps_[node.index].rows_rejected;
  rejects_.add(bad);
  if (node.role() == Role::Source) count_records(1);
}

/// The run doesn't end at once: the other branches get the rest of the source's chunk, as one of them may
/// fail on an earlier row, or on the same one in an earlier step. With smaller chunks, it would have.
void Runner::note_fatal(BadRow bad) {
  Node& node = *bad.node;
  stop_with_all_below(node);
  if (is_before_failure(bad.origin) || (bad.origin == failure_origin_ && node.index < failure_step_)) {
    failure_origin_ = bad.origin;
    failure_step_ = node.index;
    failure_ = fatal_bad_row(std::move(bad));
  }
  if (node.role() == Role::Source) end_search();
}

/// A database may hold an earlier bad row in a batch that it has not looked at yet. All of it will be taken
/// back.
void Runner::end_search() {
  is_ending_ = true;
  for (const Node* node : plan_.destinations()) {
    if (node->terms.rejects_late && !node->terms.store.empty()) writers_[node->index]->end_batch();
  }
  halt();
}

void Runner::stop_with_all_below(Node& node) {
  for (const auto& output : node.outputs) {
    for (const Edge* edge : output.edges) {
      if (turns_.is_open(*edge) && traffic_.wants_input(*edge->to)) stop_with_all_below(*edge->to);
    }
  }
  traffic_.stop_input(node);
}

void Runner::handle(Failure& failure) {
  if (!failure.node->around.is_wanted) return;
  if (!failure_) failure_ = problem_in(failure.node->spec, std::move(failure.error));
  halt();
}

void Runner::handle(const SourceRows& read) {
  const std::size_t rows = read.rows.rows();
  const std::uint64_t per_commit = every_.rows.value_or(UINT64_MAX);
  for (std::size_t begin = 0; begin < rows && read.node->around.is_wanted;) {
    const auto count =
        static_cast<std::size_t>(std::min<std::uint64_t>(rows - begin, per_commit - uncommitted_));
    lane_.send(*read.node, 0, read.rows.slice(begin, count));
    take(ChunkEnd{});
    count_records(count);
    begin += count;
  }
}

void Runner::count_records(std::uint64_t count) {
  if (uncommitted_ == 0 && every_.seconds) {
    const std::chrono::duration<double> delay(std::min(*every_.seconds, 1e9));
    commit_due_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(delay);
  }
  uncommitted_ += count;
  if (every_.rows && uncommitted_ >= *every_.rows) commit_so_far();
}

void Runner::commit_so_far() {
  for (Node* node : plan_.destinations()) {
    turns_.catch_up(*node);
    writers_[node->index]->end_batch();
    take(ChunkEnd{});
  }
  commits_.commit();
  // A source that let go of rows which a transform still holds would lose them in a crash.
  const auto may_hold = [](const Node& node) {
    return node.role() == Role::Transform && !node.is(WEIR_STATELESS) && node.instance->transform().finish;
  };
  if (std::ranges::none_of(plan_.nodes(), may_hold)) acknowledge();
  uncommitted_ = 0;
  commit_due_ = Clock::time_point::max();
}

void Runner::acknowledge() {
  const Shield shield(session_);
  for (auto& node : plan_.nodes()) {
    if (node.role() != Role::Source) continue;
    const StepReport& counts = steps_[node.index];
    blaming(node.spec, [&] {
      node.instance->call(node.instance->source().committed, counts.rows_out + counts.rows_rejected);
    });
  }
}

}  // namespace weir::core
