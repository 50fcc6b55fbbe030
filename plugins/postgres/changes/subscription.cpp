#include "postgres/changes/subscription.hpp"

#include <fmt/core.h>

namespace weir::pg {
namespace {

Error cannot_go_on(const std::string& why) {
  return failure(why + ", so changes would be missed").with_hint("--from-start copies all the tables again");
}

}  // namespace

Subscription::Subscription(Client client, const ChangeOptions& options, Owner owner,
                           std::span<FollowedTable* const> tables)
    : client_(client),
      options_(options),
      owner_(std::move(owner)),
      tables_(tables.begin(), tables.end()),
      slot_(options.slot.value_or(options.default_name(owner_))),
      publication_name_(options.publication.value_or(slot_)) {
  for (const FollowedTable* table : tables_) {
    if (!table->stored) continue;
    const TableState& state = *table->stored;
    const bool is_named = !is_new_ || options.slot;
    if ((is_named && state.slot != slot_) ||
        options.publication.value_or(state.publication) != state.publication) {
      throw cannot_go_on(fmt::format("the table {} has been followed with the slot {} and the publication {}",
                                     quote(table->listed.name), quote(state.slot), quote(state.publication)));
    }
    slot_ = state.slot;
    publication_name_ = state.publication;
    is_new_ = false;
  }
  check_plain_name(slot_);
  check_plain_name(publication_name_);
  publication_ = Publication::find(client_, publication_name_);
}

Publication::Names Subscription::table_names() const {
  Publication::Names names;
  for (const FollowedTable* table : tables_) names[table->shape.oid] = table->listed.name;
  return names;
}

void Subscription::begin(bool is_from_start) {
  const std::string owner = owner_.home + owner_.job;
  const bool is_weirs = publication_ && publication_->is_weirs();
  const bool is_ours = is_weirs && publication_->owner() == owner;
  const std::optional<Slot> old = Slot::find_unused(client_, slot_);
  const bool is_anothers_slot = old && options_.slot && !is_ours && !is_from_start;
  if (is_anothers_slot || (old && !old->is_of_our_kind)) {
    throw failure(fmt::format("there is a replication slot {} already, and no state says how far it was read",
                              quote(slot_)))
        .in_option("slot")
        .with_hint("name another, or if nobody needs that one, replace it with --from-start");
  }
  if (is_weirs && !is_ours && !is_from_start)
    throw failure(fmt::format("the publication {} is another job's", quote(publication_name_)))
        .in_option("publication");

  has_begun_ = true;
  if (old) old->drop(client_);
  if (is_weirs) publication_->drop(client_);
  // The server looks the publication up as it was at each change, so that must be older than the slot.
  if (is_weirs || !publication_) publication_ = Publication::create(client_, publication_name_, owner);
  publish();
  warn_of_other_slots();
}

void Subscription::warn_of_other_slots() const {
  for (const std::string& other : Slot::names_from(client_, ChangeOptions::start_of_names(owner_))) {
    client_.services().warn(
        fmt::format("the replication slot {0} was made for this destination too; if no job reads it, run: "
                    "select pg_drop_replication_slot('{0}')",
                    other));
  }
}

void Subscription::check(const std::set<std::string>& listed, bool is_being_read) {
  const std::optional<Slot> slot =
      is_being_read ? Slot::find(client_, slot_) : Slot::find_unused(client_, slot_);
  const std::string subject = "the replication slot " + quote(slot_);
  if (!slot || !slot->is_of_our_kind)
    throw cannot_go_on(subject + " is lost: this database has none of that name");
  if (slot->is_lost) throw cannot_go_on(subject + " is lost: the server has dropped the log that it held");
  if (!publication_) throw cannot_go_on("the publication " + quote(publication_name_) + " is gone");
  Lsn furthest = 0;
  for (const FollowedTable* table : tables_)
    furthest = std::max(furthest, table->stored ? table->stored->position : 0);
  if (slot->confirmed > furthest) {
    throw cannot_go_on(fmt::format("{} is ahead of the state: it has been read to {}, and the copy is at {}",
                                   subject, show_lsn(slot->confirmed), show_lsn(furthest)));
  }
  if (furthest > parse_lsn(client_.run("select pg_current_wal_insert_lsn()").view(0, 0)).value())
    throw cannot_go_on("the copy is ahead of the server, which may have been restored from a backup");
  check_none_gone(listed);
  for (FollowedTable* table : tables_) {
    const bool was_left_out =
        table->stored && (table->stored->position < slot->confirmed || !publication_->has(table->shape.oid));
    if (was_left_out) table->copy_again("it was not followed for a while", client_.services());
  }
}

void Subscription::check_none_gone(const std::set<std::string>& listed) const {
  for (const auto& [oid, name] : publication_->followed()) {
    if (listed.contains(name) || !options_.would_choose(name)) continue;
    throw failure(fmt::format("the table {} has been dropped or renamed", quote(name)))
        .with_hint(R"(to go on without it, name it in "except"; its copy stays as it is)");
  }
}

void Subscription::publish() {
  if (publication_->is_weirs()) publication_->add(client_, table_names());
  for (const FollowedTable* table : tables_) {
    if (publication_->has(table->shape.oid)) continue;
    throw failure(fmt::format("the publication {} doesn't have the table {}, with all its rows and columns",
                              quote(publication_name_), quote(table->listed.name)))
        .with_hint(fmt::format(
            "its owner can run: ALTER PUBLICATION {} ADD TABLE {}{}", publication_name_, table->listed.option,
            table->shape.is_partitioned ? "\nand it needs publish_via_partition_root" : ""));
  }
}

void Subscription::drop_other_tables() {
  if (publication_->is_weirs()) publication_->keep_only(client_, table_names());
}

void Subscription::take_back() {
  if (!has_begun_) return;
  const Client patient = client_.patient();
  if (publication_ && publication_->is_weirs()) publication_->drop(patient);
  if (const auto slot = Slot::find_unused(patient, slot_)) slot->drop(client_.patient());
}

}  // namespace weir::pg
