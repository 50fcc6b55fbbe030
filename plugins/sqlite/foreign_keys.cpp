#include "sqlite/foreign_keys.hpp"

#include <fmt/format.h>

#include "tables/names.hpp"

namespace weir::sqlite {
namespace {

/// A foreign key that refers to some table.
struct Reference {
  std::string child;
  std::string on_delete;
  std::string is_set;  // SQL that is true of the child's rows that refer to anything.
};

bool is_among(const TextList& names, std::string_view name) {
  return std::any_of(names.begin(), names.end(),
                     [&](const auto& one) { return equal_ignoring_case(one, name); });
}

/// There are none where foreign keys are off, as they may be on a lent connection.
std::vector<Reference> references_to(Connection& connection, const std::string& parent) {
  std::vector<Reference> references;
  if (connection.integer("PRAGMA foreign_keys") == 0) return references;
  Statement found = connection.prepare(
      "SELECT m.name, k.on_delete, k.\"from\", k.seq "
      "FROM main.sqlite_master m, pragma_foreign_key_list(m.name, 'main') k "
      "WHERE m.type = 'table' AND k.\"table\" = ? COLLATE NOCASE ORDER BY m.name, k.id, k.seq",
      {parent});
  while (found.step()) {
    if (found.integer(3) == 0) references.push_back({found.text(0), found.text(1), "1"});
    references.back().is_set += " AND " + tables::sql_name(found.text(2)) + " IS NOT NULL";
  }
  return references;
}

void check_no_cascade(Connection& connection, const std::string& parent, const TextList& emptied) {
  for (const auto& [child, on_delete, is_set] : references_to(connection, parent)) {
    if (on_delete == "NO ACTION" || on_delete == "RESTRICT" || is_among(emptied, child)) continue;
    if (connection.integer(fmt::format("SELECT 1 FROM main.{} WHERE {}", tables::sql_name(child), is_set)) ==
        0)
      continue;
    throw failure(
        fmt::format(
            "replacing the rows of {} would cascade into the table {}, whose foreign key says ON DELETE {}",
            quote(parent), quote(child), on_delete))
        .in_file(connection.name())
        .with_hint("use \"mode\": \"upsert\", or replace that table in the same job");
  }
}

/// While one of these lives, no foreign key stops a statement; what it let pass is then forgotten.
class KeysWaived {
 public:
  explicit KeysWaived(Connection& connection)
      : connection_(connection), was_deferred_(connection.integer("PRAGMA defer_foreign_keys") != 0) {
    connection.execute("PRAGMA defer_foreign_keys = ON");
  }
  KeysWaived(const KeysWaived&) = delete;
  KeysWaived& operator=(const KeysWaived&) = delete;
  ~KeysWaived() {
    if (!was_deferred_)
      sqlite3_exec(connection_.raw(), "PRAGMA defer_foreign_keys = OFF", nullptr, nullptr, nullptr);
  }

 private:
  Connection& connection_;
  bool was_deferred_;
};

/// `found` is on a row of pragma_foreign_key_check.
Error orphan(Connection& connection, const Statement& found) {
  const bool has_rowid = found.value(1).storage == Storage::Integer;
  return failure(fmt::format(
                     "a foreign key fails: a row of {}{} refers to one that {} lacks", quote(found.text(0)),
                     has_rowid ? fmt::format(" (rowid {})", found.integer(1)) : "", quote(found.text(2))))
      .in_file(connection.name());
}

}  // namespace

void empty_tables(Connection& connection, const TextList& names) {
  if (names.empty()) return;
  for (const auto& name : names) check_no_cascade(connection, name, names);
  const KeysWaived waived(connection);
  for (const auto& name : TextList(names.rbegin(), names.rend())) {
    const auto table = TableInfo::find(connection, name);
    if (!table) continue;
    connection.execute("DELETE FROM " + table->sql());
    if (connection.integer("SELECT 1 FROM " + table->sql()) == 0) continue;
    throw failure("a trigger keeps \"replace\" from deleting the rows of " + quote(name))
        .in_file(connection.name());
  }
}

void check_orphans(Connection& connection, const TextList& emptied) {
  for (const auto& parent : emptied) {
    for (const auto& reference : references_to(connection, parent)) {
      if (is_among(emptied, reference.child)) continue;  // Its rows were checked as they came.
      Statement found = connection.prepare(
          "SELECT * FROM pragma_foreign_key_check(?, 'main') WHERE parent = ? COLLATE NOCASE",
          {reference.child, parent});
      if (found.step())
        throw orphan(connection, found).with_hint("\"replace\" deleted that row, and no new row has its key");
    }
  }
}

void check_deferred_keys(Connection& connection) {
  int unresolved = 0;
  int unused = 0;
  sqlite3_db_status(connection.raw(), SQLITE_DBSTATUS_DEFERRED_FKS, &unresolved, &unused, 0);
  if (unresolved == 0) return;
  Statement found = connection.prepare("PRAGMA main.foreign_key_check");
  Error error =
      found.step() ? orphan(connection, found) : failure("a foreign key fails").in_file(connection.name());
  throw std::move(error).with_hint(
      "the key is deferred, so it is checked only at the end, and no row can be set aside");
}

}  // namespace weir::sqlite
