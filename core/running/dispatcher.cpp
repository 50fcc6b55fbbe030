#include "running/dispatcher.hpp"

#include "native/at_scope_end.hpp"
#include "planning/blame.hpp"
#include "planning/empty_input.hpp"
#include "running/spelt_rows.hpp"

namespace weir::core {
namespace {

/// Bounds the search for the first bad row, which a generator could make endless.
constexpr std::size_t max_tallies_after_failure = 100'000;

/// It is open only from its first row to its last, so that a thousand need no more files or memory than one.
bool is_file_among_many(const Node& destination) {
  if (destination.is(WEIR_SHARES_FILE)) return false;
  return destination.is(WEIR_FILES) && !destination.spec.table.empty() && destination.terms.store.empty();
}

void ask_turn(Node& destination) {
  const Instance& instance = *destination.instance;
  const auto* table = instance.extension<weir_destination_turn>();
  if (!table || destination.spec.table.empty() || instance.is_stood_down()) return;
  blaming(destination.spec, [&] { instance.call(table->turn, &destination.terms.turn); });
}

}  // namespace

Dispatcher::Dispatcher(Session& session, Plan& plan, Feed& feed, Transaction& transaction,
                       CommitPolicy policy)
    : session_(session),
      plan_(plan),
      transaction_(transaction),
      runner_(session, plan, feed, *this),
      demand_(runner_.shared().demand),
      writers_(plan.nodes().size()),
      is_reached_(plan.nodes().size()),
      policy_(policy),
      tails_(runner_.shared(), plan, *this, policy.commits_midway()) {
  runner_.shared().announces_rows = policy.commits_midway();
}

void Dispatcher::run() {
  open_destinations();
  const AtScopeEnd end_threads([this] { tails_.stop(); });
  try {
    runner_.run();
  } catch (const Stopped&) {
    if (!failure_.has_happened()) throw;
  }
  failure_.throw_if_any();
}

void Dispatcher::open_destinations() {
  const auto destinations = plan_.destinations();
  const bool any_remote =
      std::ranges::any_of(destinations, [](const Node* node) { return !node->is(WEIR_FILES); });
  if (any_remote) insert_max_ = insert_max_size(session_);
  for (Node* node : destinations) {
    if (!is_file_among_many(*node)) open(*node);
  }
  for (Node* node : destinations) {
    if (writers_[node->index]) ask_turn(*node);
  }
}

void Dispatcher::open(Node& destination) {
  std::uint64_t overhead = transaction_.open(destination);
  ask_sight(destination);
  if (destination.terms.encoding) overhead = spelt_overhead(destination, overhead);
  writers_[destination.index].emplace(runner_.carrier(), destination, overhead, insert_max_);
}

void Dispatcher::open_all_below(Node& node) {
  if (is_reached_[node.index]) return;
  is_reached_[node.index] = true;
  if (node.role() == Role::Destination && !writers_[node.index]) open(node);
  for (const Edge* edge : node.readers()) open_all_below(*edge->to);
}

Workload Dispatcher::begin(Node& source) {
  open_all_below(source);
  transaction_.begin(source);
  const bool has_threads = session_.threads > 1;
  if (!policy_.commits_midway()) {
    // A source with effects is not run ahead of need.
    return has_threads && !source.is(WEIR_EFFECTS) ? Workload::ReadAndCarry : Workload::None;
  }
  // Even on one thread, the time for a commit may come while the source waits.
  const bool carrying_pays = has_threads && !policy_.cuts_most_chunks(source.services.chunk_rows);
  return carrying_pays ? Workload::ReadAndCarry : Workload::Read;
}

void Dispatcher::finish(Node& node) {
  tails_.pass_all();
  tell_of_excuse(node);
  open_all_below(node);
  if (node.partial && node.has_work()) {
    // With workers, the time for a commit might come among its rows.
    const bool shares_out = session_.threads > 1 && !policy_.commits_midway();
    if (node.is_wanted()) runner_.read(node, shares_out ? Workload::ReadAndCarry : Workload::None);
    return;
  }
  if (node.role() == Role::Transform) {
    runner_.carrier().finish(node);
    return;
  }
  writers_[node.index]->finish();
  const bool is_whole = demand_.wants_input(node) && !failure_.has_happened();
  if (is_file_among_many(node) && is_whole) transaction_.put_by(node);
}

void Dispatcher::take(Event event) {
  session_.check_stop();
  // A worker leaves out a step that has failed, so its failure counts even if the second try went well.
  const bool is_kept = std::holds_alternative<ChunkEnd>(event) || std::holds_alternative<Failure>(event);
  if (drops_chunk_ && !is_kept) return;
  try {
    std::visit([this](auto& each) { handle(each); }, event);
  } catch (Problems& problems) {
    failure_.settle(std::move(problems.all.front()));
    halt(session_);
  }
}

void Dispatcher::handle(ChunkEnd /*end*/) {
  tails_.repeat_chunk_end();
  tails_.pass_ready();
  if (failure_.has_happened()) {
    tails_.pass_all();
    end_search_for_first_failure();
  }
  drops_chunk_ = false;
  const std::uint64_t records = std::exchange(records_in_chunk_, 0);
  if (records > 0) count_records(records);
}

void Dispatcher::handle(SplitEnd /*end*/) { handle(ChunkEnd{}); }

void Dispatcher::handle(const Tally& tally) {
  if (failure_.has_happened()) ++tallies_since_failure_;
  if (tallies_since_failure_ > max_tallies_after_failure) halt(session_);
  // What workers did beyond a limit never happened.
  Node& node = *tally.node;
  if (demand_.wants_input(node)) node.report.rows_in += tally.rows_in;
  if (node.is_wanted()) node.report.rows_out += tally.rows_out;
  if (node.role() != Role::Source) return;
  session_.source_rows += tally.rows_out;
  if (node.is_wanted()) node.reading.tally.count_rows(tally.origins.as_records());
}

void Dispatcher::handle(const Delivery& delivery) {
  Node& node = *delivery.edge->to;
  const Origin origin = delivery.rows.origin(0);
  // The row that failed may yet fail in an earlier step, but nothing may act on it.
  const bool acts = node.role() == Role::Transform && node.is(WEIR_EFFECTS);
  const bool is_too_late = acts ? !failure_.is_after(origin) : failure_.is_before(origin);
  if (is_too_late) demand_.stop_input(node);
  if (!demand_.wants_input(node)) return;
  show_rows(node, delivery.rows.chunk);
  const bool is_shared_out = tails_.take(delivery, runner_.scheduler());
  if (!is_shared_out) runner_.scheduler().deliver(*delivery.edge, delivery.rows);
}

void Dispatcher::handle(const Encoded& encoded) {
  const Origin origin = encoded.rows.origin(0);
  if (failure_.is_before(origin)) demand_.stop_input(*encoded.node);
  if (!failure_.is_after(origin)) return;
  if (!encoded.node->partitioning) {
    writers_[encoded.node->index]->write(encoded);
  } else if (demand_.wants_input(*encoded.node)) {
    encoded.node->report.rows_out += encoded.encoded.rows;
    transaction_.add_to_partitions(*encoded.node, encoded.encoded);
  }
}

void Dispatcher::handle(const Partial& partial) {
  if (demand_.wants_input(*partial.node)) runner_.carrier().merge(partial);
}

void Dispatcher::handle(BadRow& bad) {
  tails_.pass_all();
  Node& node = *bad.node;
  if (!demand_.wants_input(node) && !is_ending_search_) return;
  if (session_.keeps_rejects()) {
    if (node.role() == Role::Source) commit_if_due();
    ++node.report.rows_rejected;
    std::int64_t line = 0;
    if (node.role() == Role::Source) node.reading.tally.count_bad(bad.as_record(line));
    transaction_.set_aside(bad);
    bad_row_shower_.show(bad);
    if (node.role() == Role::Source) count_records(1);
    return;
  }
  stop_with_all_below(node);
  failure_.consider(std::move(bad));
  if (node.role() == Role::Source) end_search_for_first_failure();
}

void Dispatcher::handle(Failure& failure) {
  tails_.pass_all();
  if (!failure.node->is_wanted()) return;
  failure_.consider(std::move(failure));
  halt(session_);
}

void Dispatcher::stop_with_all_below(Node& node) {
  for (const Edge* edge : node.readers()) {
    if (runner_.scheduler().is_open(*edge) && demand_.wants_input(*edge->to)) stop_with_all_below(*edge->to);
  }
  demand_.stop_input(node);
}

/// A database may hold an earlier bad row in a batch that it has not looked at yet. All of it will be taken
/// back.
void Dispatcher::end_search_for_first_failure() {
  is_ending_search_ = true;
  for (const Node* node : plan_.destinations()) {
    if (node->terms.rejects_late && !node->terms.store.empty()) writers_[node->index]->end_batch();
  }
  halt(session_);
}

void Dispatcher::handle(const SourceRows& read) {
  commit_if_due();  // The source may have said only now that it can stop here.
  const bool has_commit_inside = rows_before_commit(read.rows.rows()) < read.rows.rows();
  if (has_commit_inside) {
    send_in_pieces(*read.node, read.rows);
    drops_chunk_ = true;
  } else {
    records_in_chunk_ = read.rows.rows();
  }
}

void Dispatcher::send_in_pieces(Node& source, const Traced& rows) {
  std::size_t begin = 0;
  while (begin < rows.rows() && source.is_wanted()) {
    const std::size_t count = rows_before_commit(rows.rows() - begin);
    records_in_chunk_ = count;
    runner_.carrier().send(source, 0, rows.slice(begin, count));
    take(ChunkEnd{});
    begin += count;
  }
}

/// At least one, and all of them if no commit falls among them.
std::size_t Dispatcher::rows_before_commit(std::size_t available) {
  if (policy_.room() >= available) return available;
  const std::uint64_t to_stop = transaction_.records_to_stop(policy_.room()).value_or(available);
  return static_cast<std::size_t>(std::clamp<std::uint64_t>(to_stop, 1, available));
}

void Dispatcher::count_records(std::uint64_t records) {
  if (!policy_.commits_midway()) return;
  policy_.count(records);
  transaction_.advance();
  commit_if_due();
}

/// Some branches have had this chunk, and others not yet.
bool Dispatcher::is_inside_chunk() const { return records_in_chunk_ > 0 || drops_chunk_; }

Dispatcher::Clock::time_point Dispatcher::deadline() const {
  return is_inside_chunk() ? Clock::time_point::max() : policy_.deadline();
}

void Dispatcher::tick() {
  tails_.pass_ready();
  if (!policy_.commits_midway() || is_inside_chunk()) return;
  if (Clock::now() >= deadline()) policy_.expire();
  commit_if_due();
}

void Dispatcher::commit_if_due() {
  if (policy_.room() > 0 || transaction_.records_to_stop(0) != 0U) return;
  if (transaction_.may_commit()) commit_midway();
  policy_.restart();
}

void Dispatcher::commit_midway() {
  for (Node* node : plan_.destinations()) {
    if (!writers_[node->index]) continue;
    runner_.scheduler().catch_up(*node);
    writers_[node->index]->end_batch();
    take(ChunkEnd{});
  }
  if (would_pass_waiting_rows()) return;
  transaction_.commit_so_far();
  // A source that let go of rows which are still on their way would lose them in a crash.
  if (!may_hold_rows()) transaction_.acknowledge();
}

/// A state that passed rows which wait at a merge would lose them in a crash.
bool Dispatcher::would_pass_waiting_rows() {
  if (!session_.remembers || !runner_.scheduler().has_waiting_rows()) return false;
  if (!has_warned_of_waiting_) {
    session_.log(Level::Warning,
                 "nothing is committed while rows wait for their turn at a step with several inputs");
  }
  has_warned_of_waiting_ = true;
  return true;
}

bool Dispatcher::may_hold_rows() {
  return runner_.scheduler().has_waiting_rows() || std::ranges::any_of(plan_.nodes(), &Node::holds_rows);
}

}  // namespace weir::core
