#include "postgres/changes/publication.hpp"

#include <fmt/core.h>

#include "tables/names.hpp"
#include "text/pieces.hpp"
#include "text/value_text.hpp"

namespace weir::pg {
namespace {

constexpr const char* comment_start = R"({"weir":1,)";

// Those with a filter, or with only some columns, don't count. Servers before 15 have neither.
constexpr const char* whole_tables = R"(
    select c.oid from pg_publication_tables t join pg_namespace n on nspname = schemaname
                      join pg_class c on relnamespace = n.oid and relname = tablename
    where pubname = $1 and to_jsonb(t) ->> 'rowfilter' is null
      and not exists (select from pg_publication_rel r join pg_publication p on p.oid = prpubid
                      where p.pubname = $1 and prrelid = c.oid and to_jsonb(r) ->> 'prattrs' is not null))";

std::string comment_of(const std::string& owner, const Publication::Names& followed) {
  TextList entries;
  for (const auto& [oid, name] : followed)
    entries.push_back(fmt::format(R"("{}":{})", oid, json_string(name)));
  return fmt::format(R"({}"owner":{},"tables":{{{}}}}})", comment_start, json_string(owner),
                     joined(entries, ","));
}

/// Says which privilege a statement lacked.
void run_as_publisher(const Client& client, const std::string& sql) try {
  client.run(sql);
} catch (ServerError& error) {
  if (error.state != sqlstate::not_allowed) throw;
  error.message = "the tables can't be published: " + error.message;
  error.hint =
      "that takes the privilege CREATE on the database, and owning the tables\n"
      "or have their owner make a publication, and name it in \"publication\"";
  throw;
}

}  // namespace

std::optional<Publication> Publication::find(const Client& client, const std::string& name) {
  const Result found = client.run(
      "select obj_description(oid, 'pg_publication'), pubinsert and pubupdate and pubdelete and pubtruncate "
      "from pg_publication where pubname = $1",
      {{name}});
  if (found.rows() == 0) return std::nullopt;
  if (!found.is_true(0, 1))
    throw failure("the publication " + quote(name) + " leaves some kinds of change out");
  Publication publication;
  publication.name_ = name;
  const Result tables = client.run(whole_tables, {{name}});
  for (int row = 0; row < tables.rows(); ++row)
    publication.tables_.insert(static_cast<Oid>(tables.number(row, 0)));
  if (!found.view(0, 0).starts_with(comment_start)) return publication;

  const Parameters comment{{found.text(0, 0)}};
  publication.owner_ = client.run("select $1::jsonb ->> 'owner'", comment).text(0, 0);
  const Result names =
      client.run("select key::oid, value from jsonb_each_text($1::jsonb -> 'tables')", comment);
  for (int row = 0; row < names.rows(); ++row)
    publication.followed_[static_cast<Oid>(names.number(row, 0))] = names.text(row, 1);
  return publication;
}

Publication Publication::create(const Client& client, const std::string& name, const std::string& owner) {
  run_as_publisher(client, fmt::format("create publication {0} with (publish_via_partition_root = true); "
                                       "comment on publication {0} is {1}",
                                       tables::sql_name(name), client.literal(comment_of(owner, {}))));
  Publication publication;
  publication.name_ = name;
  publication.owner_ = owner;
  return publication;
}

TextList Publication::names_from(const Client& client, const std::string& start) {
  const Result found = client.run(
      "select pubname from pg_publication where starts_with(pubname, $1) "
      "and starts_with(obj_description(oid, 'pg_publication'), $2) order by 1",
      {{start}, {comment_start}});
  TextList names;
  for (int row = 0; row < found.rows(); ++row) names.push_back(found.text(row, 0));
  return names;
}

void Publication::alter(const Client& client, const char* verb, const std::set<Oid>& tables) const {
  if (tables.empty()) return;
  TextList oids;
  for (const Oid table : tables) oids.push_back(std::to_string(table));
  const Result names =
      client.run("select string_agg('only ' || oid::regclass, ', ') from unnest($1::oid[]) as oid",
                 {{"{" + joined(oids, ",") + "}"}});
  run_as_publisher(client, fmt::format("alter publication {} {} table {}", tables::sql_name(name_), verb,
                                       names.view(0, 0)));
}

void Publication::remember(const Client& client, const Names& followed) {
  if (followed == followed_) return;
  client.run(fmt::format("comment on publication {} is {}", tables::sql_name(name_),
                         client.literal(comment_of(owner_, followed))));
  followed_ = followed;
}

void Publication::add(const Client& client, const Names& tables) {
  std::set<Oid> missing;
  Names all = tables;
  all.insert(followed_.begin(), followed_.end());
  for (const auto& [oid, name] : tables) {
    if (!has(oid)) missing.insert(oid);
  }
  alter(client, "add", missing);
  tables_.merge(missing);
  remember(client, all);
}

void Publication::keep_only(const Client& client, const Names& tables) {
  std::set<Oid> surplus = tables_;
  for (const auto& [oid, name] : tables) surplus.erase(oid);
  alter(client, "drop", surplus);
  std::erase_if(tables_, [&](Oid oid) { return surplus.contains(oid); });
  remember(client, tables);
}

void Publication::drop(const Client& client) const {
  client.run("drop publication if exists " + tables::sql_name(name_));
}

}  // namespace weir::pg
