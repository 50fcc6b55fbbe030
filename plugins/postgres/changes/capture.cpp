#include "postgres/changes/capture.hpp"

#include <fmt/core.h>

#include <random>
#include <unordered_map>

#include "postgres/snapshot.hpp"

namespace weir::pg {
namespace {

/// Of the changes that wait in memory, for one table and for all.
constexpr std::size_t block_bytes = std::size_t{64} << 10;
constexpr std::size_t most_waiting_bytes = std::size_t{8} << 20;

}  // namespace

Capture::Capture(ChangeOptions options, Services services, const TableChoice& choice)
    : options_(std::move(options)),
      services_(services),
      owner_(choice.round().owner()),
      only_looks_(choice.round().only_looks()),
      is_from_start_(choice.round().is_from_start()),
      kept_(choice.round().kept<Kept>()),
      stream_(std::move(kept_.stream)),  // So a round that fails takes it along, with whatever it had read.
      is_streaming_(stream_ != nullptr),
      spool_(std::make_shared<tables::RowSpool>(services)) {
  if (options_.follows) choice.round().ask_for_another();
  if (stream_) stream_->await_news(services_);
  connection_.emplace(options_.address, services_);
  check_can_replicate(client());
  money_ = MoneyStyle::of_server(client());
  // Row security would hide rows from the copy, and not from the log.
  client().run(spelling_settings(money_.counts_as_c_does()) +
               "; set row_security = off; set synchronize_seqscans = off");
  catalog_.emplace(client());
  list_tables(choice);
}

Capture::~Capture() {
  if (is_committed_ || only_looks_ || !subscription_ || !subscription_->is_new()) return;
  stream_.reset();
  try {
    client().patient().interrupt();  // Or the rollback would close the connection.
    connection_->rollback(services_);
    subscription_->take_back();
  } catch (...) {
    services_.warn("the replication slot " + subscription_->slot() +
                   " may be left; `weir state` with --reset drops it");
  }
}

void Capture::list_tables(const TableChoice& choice) {
  std::vector<ListedTable> all;
  for (tables::FoundTable& found : find_user_tables(client())) all.push_back(std::move(found.listed));
  choice.choose(all);
  TextList options;
  for (const ListedTable& table : all) {
    listed_.insert(table.name);
    if (!table.is_chosen) continue;
    chosen_.emplace(table.option, table);
    options.push_back(table.option);
  }
  shapes_ = read_shapes(client(), options);
}

Capture::Member& Capture::join(const std::string& table, std::optional<TableState> stored,
                               std::function<void(const tables::RawRows&)> keep) {
  const ListedTable& listed = chosen_.at(table);
  if (!shapes_.contains(table))
    throw outage("the table " + quote(listed.name) + " was dropped as the run began");
  check_publishable(listed, shapes_.at(table));
  members_.push_back(
      {FollowedTable(listed, shapes_.at(table), std::move(stored), *catalog_, services_), std::move(keep)});
  Member& member = members_.back();
  member.rows.emplace(member.table, money_);
  return member;
}

std::unique_ptr<Stream> Capture::connect_stream() const try {
  return std::make_unique<Stream>(options_.address.url, money_.counts_as_c_does(), services_);
} catch (Error& error) {
  error.hint = "following changes takes a user with the privilege REPLICATION, and room in max_wal_senders";
  throw;
}

void Capture::gather() {
  if (subscription_) return;
  std::vector<FollowedTable*> tables;
  for (Member& member : members_) tables.push_back(&member.table);
  // A user who may not replicate learns so before anything is made.
  if (!stream_) stream_ = connect_stream();
  subscription_.emplace(client(), options_, owner_, tables);
  if (!subscription_->is_new()) subscription_->check(listed_, is_streaming_);
  if (subscription_->is_new() && is_streaming_) {
    stream_ = connect_stream();
    is_streaming_ = false;
  }
  if (!only_looks_ && subscription_->is_new()) subscription_->begin(is_from_start_);
  if (!only_looks_) subscription_->publish();
  fix_end();
  check_same_shapes();
  if (only_looks_ && subscription_->is_new()) return;
  start_stream();
  read_changes();
}

void Capture::open_snapshot(const std::string& exported) {
  connection_->begin(services_, "isolation level repeatable read, read only");
  if (!exported.empty()) client().run("set transaction snapshot " + client().literal(exported));
  for (const Member& member : members_) {
    // TRUNCATE and ALTER TABLE heed no snapshot. The lock that this takes keeps them out until the end.
    if (member.table.needs_copy) client().run("select from " + member.table.own_rows() + " where false");
  }
  client().run("savepoint weir_table");
}

void Capture::fix_end() {
  const bool copies =
      std::ranges::any_of(members_, [](const Member& member) { return member.table.needs_copy; });
  if (only_looks_) {
    end_ = parse_lsn(client().run("select pg_current_wal_flush_lsn()").view(0, 0)).value();
    if (copies) open_snapshot("");
  } else if (subscription_->is_new()) {
    const Stream::NewSlot slot =
        stream_->create_slot(subscription_->slot(), /*is_temporary=*/false, services_);
    end_ = slot.start;
    open_snapshot(slot.snapshot);
  } else if (copies) {
    // Only a new slot tells where in the log a snapshot stands.
    const auto other = connect_stream();
    const Stream::NewSlot slot = other->create_slot(fmt::format("weir_copy_{:08x}", std::random_device()()),
                                                    /*is_temporary=*/true, services_);
    end_ = slot.start;
    open_snapshot(slot.snapshot);
  } else {
    end_ = end_of_log(client());
  }
  const auto now =
      std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch());
  end_stamp_ = Stamp(end_, now.count());
}

// The columns were told before the end was fixed. If they are still the same, no change up to there has
// others.
void Capture::check_same_shapes() {
  TextList options;
  for (const Member& member : members_) options.push_back(member.table.listed.option);
  const std::map<std::string, Shape> now = read_shapes(client(), options);
  for (const Member& member : members_) {
    const FollowedTable& table = member.table;
    const auto found = now.find(table.listed.option);
    const bool has_same_columns = found != now.end() && found->second.has_same_columns(table.shape);
    if (has_same_columns && (!table.needs_copy || found->second.files == table.shape.files)) continue;
    throw outage("the table " + quote(table.listed.name) + " was altered as the run began")
        .with_hint("run it again");
  }
}

void Capture::start_stream() {
  std::optional<Lsn> least;  // Of the tables that go on from their states.
  for (const Member& member : members_) {
    if (!member.table.needs_copy) least = std::min(least.value_or(UINT64_MAX), member.table.stored->position);
  }
  if (is_streaming_ && least.value_or(end_) < stream_->position()) {
    stream_ = connect_stream();
    Slot::find_unused(client(), subscription_->slot());
    is_streaming_ = false;
  }
  if (is_streaming_) return;
  stream_->start(subscription_->slot(), subscription_->publication(), least.value_or(end_), services_);
  is_streaming_ = true;
  // The last run may have been killed between its commit and this.
  if (least && !only_looks_) stream_->confirm(*least);
}

void Capture::hand_out() {
  for (Member& member : members_) member.keep(std::exchange(member.waiting, {}));
}

void Capture::read_changes() {
  std::unordered_map<std::uint32_t, Member*> by_oid;
  for (Member& member : members_) {
    if (!member.table.needs_copy) by_oid[member.table.shape.oid] = &member;
  }
  Lsn commit = 0;
  Stamp stamp;
  std::size_t waiting_bytes = 0;
  const auto add = [&](std::uint32_t oid, const auto& append) {
    const auto found = by_oid.find(oid);
    if (found == by_oid.end() || commit < found->second->table.stored->position) return;
    Member& member = *found->second;
    waiting_bytes -= member.waiting.bytes.size();
    append(*member.rows, member.waiting);
    if (member.waiting.bytes.size() >= block_bytes) member.keep(std::exchange(member.waiting, {}));
    waiting_bytes += member.waiting.bytes.size();
    if (waiting_bytes < most_waiting_bytes) return;
    hand_out();
    waiting_bytes = 0;
  };
  const auto visit = [&](const Message& message) {
    if (const auto* row = std::get_if<RowMessage>(&message)) {
      add(row->table, [&](ChangeRows& rows, tables::RawRows& out) {
        if (!rows.expects_any()) rows.expect(stream_->relation(row->table));
        rows.add(*row, stamp, out);
      });
    } else if (const auto* begin = std::get_if<BeginMessage>(&message)) {
      commit = begin->commit;
      stamp = Stamp(commit, begin->micros_since_2000 + micros_from_1970_to_2000);
    } else if (const auto* relation = std::get_if<RelationMessage>(&message)) {
      if (by_oid.contains(relation->table)) by_oid[relation->table]->rows->forget_relation();
    } else if (const auto* truncate = std::get_if<TruncateMessage>(&message)) {
      for (const std::uint32_t oid : truncate->tables)
        add(oid, [&](const ChangeRows& rows, tables::RawRows& out) { rows.add_truncate(stamp, out); });
    }
  };
  stream_->read_up_to(end_, visit, services_);
  hand_out();
}

std::string Capture::state_of(const Member& member) const {
  const Lsn position = std::max(end_, member.table.stored ? member.table.stored->position : 0);
  return member.table.state_at(position, subscription_->slot(), subscription_->publication()).to_json();
}

// So that whoever looks at the slot next finds it free, and as far on as the copy.
void Capture::close_stream() {
  constexpr int most_looks = 200;
  for (int look = 0; look < most_looks; ++look) {
    const auto slot = Slot::find(client(), subscription_->slot());
    if (!slot || slot->reader.empty()) return;
    if (slot->confirmed >= end_) stream_.reset();
    std::this_thread::sleep_for(std::chrono::milliseconds(std::min(look, 10)));
  }
}

void Capture::committed() {
  if (std::exchange(is_committed_, true)) return;
  stream_->confirm(end_);
  if (subscription_->is_new()) {
    services_.note(
        fmt::format("the replication slot {} now holds the server's log until it is read, and can fill its "
                    "disk if this job stops "
                    "running; `weir state` shows how much, and with --reset drops it",
                    quote(subscription_->slot())));
  }
  try {
    connection_->rollback(services_);
    subscription_->drop_other_tables();
    if (!options_.follows) close_stream();
  } catch (const Error& error) {
    // The rows are in, and the next run does this too.
    if (error.fault != Fault::Outage) services_.warn(error.message);
  }
  if (options_.follows) kept_.stream = std::move(stream_);
}

}  // namespace weir::pg
