// A job's slot and publication in one round: making them, holding them to the states, and letting the log go.
#pragma once

#include "postgres/changes/change_options.hpp"
#include "postgres/changes/followed_table.hpp"
#include "postgres/changes/publication.hpp"
#include "postgres/changes/slot.hpp"

namespace weir::pg {

class Subscription {
 public:
  /// It takes the names that the tables' states have, if any does.
  Subscription(Client client, const ChangeOptions& options, Owner owner,
               std::span<FollowedTable* const> tables);

  const std::string& slot() const { return slot_; }
  const std::string& publication() const { return publication_name_; }
  /// No table has a state.
  bool is_new() const { return is_new_; }

  /// For a new one: clears away what an earlier try has left, and publishes the tables. The slot comes next.
  void begin(bool is_from_start);
  /// Throws a failure unless the slot can go on from the states. Marks the tables that have missed changes.
  /// `listed` are the names of all the database's tables.
  void check(const std::set<std::string>& listed, bool is_being_read);
  /// Adds the tables that the publication lacks.
  void publish();

  /// The round is committed.
  void drop_other_tables();
  /// The first round has failed.
  void take_back();

 private:
  Publication::Names table_names() const;
  void check_none_gone(const std::set<std::string>& listed) const;
  void warn_of_other_slots() const;

  Client client_;
  const ChangeOptions& options_;
  Owner owner_;
  std::vector<FollowedTable*> tables_;
  std::string slot_;
  std::string publication_name_;
  bool is_new_ = true;
  bool has_begun_ = false;
  std::optional<Publication> publication_;
};

}  // namespace weir::pg
