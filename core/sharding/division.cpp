#include "sharding/division.hpp"

#include "planning/blame.hpp"

namespace weir::core {
namespace {

bool appends_rows(Node& destination) {
  return destination.services.files.output->settings().mode == OutputSettings::Mode::Append;
}

/// One shard reads all of a table, so it can write all of that table's file.
bool has_one_table(Node& destination) {
  if (destination.is(WEIR_SHARES_FILE) || appends_rows(destination)) return false;
  const std::set<const Node*> sources = sources_above(destination);
  return sources.size() == 1 && !(*sources.begin())->spec.table.empty();
}

bool can_be_written_in_shards(Node& destination) {
  const auto& output = destination.services.files.output;
  if (!output || output->path().is_stream()) return false;
  return destination.services.file_set().is_set() || has_one_table(destination);
}

void check_set(Node& destination) {
  if (appends_rows(destination)) {
    throw mistake("each shard writes new files, so there is nothing to append to")
        .in_option("mode")
        .with_hint("give each plan a path of its own, as with a parameter; or use `weir run`");
  }
  if (!destination.partitioning) destination.services.files.output->check_may_open();
  destination.services.files.output->check_may_hand_over();
}

}  // namespace

std::set<const Node*> sources_above(const Node& node) {
  std::set<const Node*> seen{&node};
  for (std::vector ahead{&node}; !ahead.empty();) {
    const Node* next = ahead.back();
    ahead.pop_back();
    for (const Edge& edge : next->inputs) {
      const bool is_new = seen.insert(edge.from).second;
      if (is_new) ahead.push_back(edge.from);
    }
  }
  std::erase_if(seen, [](const Node* each) { return each->role() != Role::Source; });
  return seen;
}

Division::Division(Plan& plan, const Manifest& manifest) : plan_(plan), reach_(plan.nodes().size()) {
  for (Node* destination : plan.destinations()) {
    const bool is_set = manifest.format >= first_format_with_sets && can_be_written_in_shards(*destination);
    if (is_set) sets_.push_back(destination);
    mark_upwards(*destination, is_set ? &Reach::has_sets : &Reach::has_others);
  }
}

void Division::mark_upwards(const Node& node, bool Reach::* kind) {
  const bool was_marked = std::exchange(reach_[node.index].*kind, true);
  if (was_marked) return;
  for (const Edge& edge : node.inputs) mark_upwards(*edge.from, kind);
}

void Division::check(Problems& problems) const {
  for (Node* destination : sets_) blaming(destination->spec, problems, [&] { check_set(*destination); });

  // A shard would merge its own rows, and the commit must merge those of all shards.
  for (const Node& node : plan_.nodes()) {
    const Reach& reach = reach_[node.index];
    if (node.inputs.size() < 2 || !reach.has_sets || !reach.has_others) continue;
    problems.all.push_back(problem_in(
        node.spec,
        mistake("it merges rows both for files that each shard writes and for a destination that the "
                "commit writes")
            .with_hint("put {shard} in the path of each destination below it, or in none")));
  }
}

}  // namespace weir::core
