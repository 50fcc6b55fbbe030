// The publication, which says whose changes the server sends.
//
// One that weir makes has JSON as its comment: its owner, and the name by which each table is followed. That
// is how a table is missed once it has been dropped or renamed. Any other is the administrator's, and is only
// read.
#pragma once

#include <map>
#include <set>

#include "postgres/client.hpp"

namespace weir::pg {

class Publication {
 public:
  using Names = std::map<Oid, std::string>;

  static std::optional<Publication> find(const Client& client, const std::string& name);
  /// It has no tables yet.
  static Publication create(const Client& client, const std::string& name, const std::string& owner);
  /// The names of those that weir has made, and that start so.
  static TextList names_from(const Client& client, const std::string& start);

  bool is_weirs() const { return !owner_.empty(); }
  const std::string& owner() const { return owner_; }
  const Names& followed() const { return followed_; }
  /// Whether it sends all of the table's changes.
  bool has(Oid table) const { return tables_.contains(table); }

  // These are for one of weir's.
  /// Adds the tables that it lacks.
  void add(const Client& client, const Names& tables);
  void keep_only(const Client& client, const Names& tables);
  void drop(const Client& client) const;

 private:
  void alter(const Client& client, const char* verb, const std::set<Oid>& tables) const;
  void remember(const Client& client, const Names& followed);

  std::string name_;
  std::string owner_;
  Names followed_;
  std::set<Oid> tables_;
};

}  // namespace weir::pg
