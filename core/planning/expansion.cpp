// The functions of a Plan that put copies in the place of a template, or of a source with `tables`.
#include <fmt/core.h>

#include <map>
#include <set>

#include "job/templates.hpp"
#include "planning/blame.hpp"
#include "planning/listing.hpp"
#include "planning/outputs.hpp"
#include "planning/plan.hpp"
#include "planning/table_names.hpp"
#include "planning/target.hpp"

namespace weir::core {
namespace {

/// For an output of a step that is itself a copy. `orders_items` of the copy for `orders` says it all.
std::string name_within(const std::string& copy, const std::string& output) {
  if (output.empty()) return copy;
  return output == copy || output.starts_with(copy + "_") ? output : copy + "_" + output;
}

void check_path_has_name(const Node& pattern, std::size_t copies) {
  const auto& output = pattern.services.files.output;
  if (!output || copies < 2 || pattern.is(WEIR_SHARES_FILE) || !output->path().identity()) return;
  const std::string& path = output->path().written();
  if (path.find("{table") != std::string::npos) return;
  throw mistake(fmt::format("{} tables would all be written to {}", copies,
                            path == "-" ? "standard output" : quote(path)))
      .in_option("path")
      .with_hint("put {table} in the path, for a file for each");
}

std::shared_ptr<SharedStaging> shared_staging_for(const Node& pattern) {
  const auto& output = pattern.services.files.output;
  return output ? std::make_shared<SharedStaging>(SharedStaging{output->path().written()}) : nullptr;
}

bool merges_by_key(Node& destination) {
  const auto target = described_target(Instance(destination.services, Instance::Voice::Muted));
  return target && target->merges_by_key;
}

/// Throws unless each destination below a step stores a row only once, however often it is given.
void check_merges(const Node& above, const std::string& table) {
  for (const Edge* edge : above.readers()) {
    Node& node = *edge->to;
    if (edge->side) continue;
    check_merges(node, table);
    if (node.role() != Role::Destination || merges_by_key(node)) continue;
    const Error error =
        mistake(fmt::format("the table {} lacks the cursor's column, so each run reads it whole, and this "
                            "destination would store its rows again",
                            quote(table)))
            .with_hint(R"(use a mode with a key, such as "upsert", or leave the table out with "except")");
    throw Problems(problem_in(node.spec, Error(error).in_option("mode")));
  }
}

}  // namespace

bool Plan::list_tables(const std::function<bool(const StepSpec&)>& may_list) {
  Problems problems;
  const std::size_t patterns = patterns_.size();
  for (Step& step : steps_) {
    const StepSpec& spec = step.node->spec;
    if (step.is_listed || !lists_tables(spec) || !step.node->instance) continue;
    step.is_listed = true;
    if (may_list(spec)) blaming(spec, problems, [&] { expand_source(step); });
  }
  std::size_t index = 0;
  for (auto& node : nodes_) node.index = index++;
  problems.throw_if_any();
  return patterns_.size() > patterns;
}

bool Plan::awaits_tables() const {
  return std::ranges::any_of(
      steps_, [](const Step& step) { return lists_tables(step.node->spec) && !step.is_expanded; });
}

void Plan::expand_source(Step& step) {
  // Where the job reads its tables only by name, the others are not read at all.
  std::set<std::string> named;
  for (const Step& other : steps_) {
    for (const Link& link : other.node->spec.links) {
      if (link.step == step.node->step) named.insert(link.output);
    }
  }
  const bool reads_each = named.empty() || named.contains("");
  for (StepSpec& spec : lister(*step.node)) {
    step.tables.push_back(spec.table);
    if (!reads_each && !named.contains(spec.table)) continue;
    add_copy(step, std::move(spec));
    ++session_.tables;
  }
  set_aside(step);
}

bool Plan::open_tables(Step& step, const OpenSource& open) {
  if (!step.is_expanded) return false;
  bool are_all_open = true;
  for (const auto& [name, source] : step.copies) {
    session_.check_stop();
    const bool is_open = open_one(*source, open);
    if (!is_open) are_all_open = false;
  }
  return are_all_open;
}

bool Plan::fans_out(const Link& link) const {
  const Step& above = steps_[link.step];
  const bool names_a_table = above.node->role() == Role::Source && !link.output.empty();
  return link.every_output || (above.is_expanded && !names_a_table);
}

Plan::Tap Plan::tap_of(const Link& link) const {
  const Step& above = steps_[link.step];
  if (!above.is_expanded) return {&*above.node, linked_output(*above.node, link), &link};
  for (const auto& [name, source] : above.copies) {
    if (name == link.output) return {source, 0, &link};
  }
  refuse_output(above.node->spec, above.tables, link);
}

Plan::NamedTaps Plan::taps_of_each(const Link& link) const {
  const Step& above = steps_[link.step];
  NamedTaps taps;
  const auto add_outputs = [&](Node& from, const std::string& copy) {
    for (std::size_t i = 0; i < from.outputs.size(); ++i) {
      const std::string& output = from.outputs[i].name;
      std::string name = copy.empty() ? output : name_within(copy, output);
      taps.push_back({name.empty() ? from.spec.id : name, {{&from, i, &link}}});
    }
  };
  if (!above.is_expanded) add_outputs(*above.node, "");
  for (const auto& [name, copy] : above.copies) {
    if (link.every_output) {
      add_outputs(*copy, name);
    } else {
      taps.push_back({name, {{copy, linked_output(*copy, link), &link}}});
    }
  }
  return taps;
}

/// There is a copy for each name among the main inputs that fan out, or else among the side inputs.
Plan::NamedTaps Plan::taps_of_copies(const StepSpec& pattern) const {
  const auto is_main_fan = [&](const Link& link) { return link.side.empty() && fans_out(link); };
  const bool has_main_fan = std::ranges::any_of(pattern.links, is_main_fan);
  NamedTaps copies;
  std::set<std::string> names;
  std::vector<std::map<std::string, Tap>> by_link(pattern.links.size());
  for (std::size_t i = 0; i < by_link.size(); ++i) {
    const Link& link = pattern.links[i];
    if (!fans_out(link)) continue;
    for (const auto& [name, taps] : taps_of_each(link)) {
      const bool is_first = by_link[i].try_emplace(name, taps.front()).second;
      if (!is_first) refuse(link.place, mistake("two outputs would both have the name " + quote(name)));
      if (has_main_fan && !link.side.empty()) continue;
      const bool is_new = names.insert(name).second;
      if (is_new) copies.push_back({name, {}});
    }
  }
  for (auto& [name, taps] : copies) {
    for (std::size_t i = 0; i < by_link.size(); ++i) {
      const Link& link = pattern.links[i];
      if (!fans_out(link)) {
        taps.push_back(tap_of(link));
      } else if (by_link[i].contains(name)) {
        taps.push_back(by_link[i].at(name));
      } else if (!link.side.empty()) {
        refuse(link.place,
               mistake(fmt::format("the side input {} has no table {}", quote(link.side), quote(name))));
      }
    }
  }
  return copies;
}

void Plan::expand(Step& step) {
  const Node& pattern = *step.node;
  const NamedTaps copies = taps_of_copies(pattern.spec);
  blaming(pattern.spec, [&] { check_path_has_name(pattern, copies.size()); });
  SnakeNames snake_names;
  const auto staging = shared_staging_for(pattern);
  for (const auto& [name, taps] : copies) {
    session_.check_stop();
    StepSpec spec = copy_for(pattern.spec, name);
    spec.schema = taps.back().from->spec.schema;
    blaming(spec, [&] {
      snake_names.add(spec);
      fill_in_table(spec);
    });
    Node& copy = add_copy(step, std::move(spec));
    if (session_.run_number > 0) blaming(copy.spec, [&] { copy.services.number_output(); });
    if (auto& output = copy.services.files.output) output->settings().shared = staging;
    blaming(copy.spec, [&] { bind_reader(copy, taps); });
  }
  set_aside(step);
}

Node& Plan::add_copy(Step& step, StepSpec spec) {
  Node& copy = *nodes_.emplace(step.node, session_, std::move(spec), step.node->step);
  step.copies.emplace_back(copy.spec.table, &copy);
  blaming(copy.spec, [&] { copy.instance = std::make_unique<Instance>(copy.services); });
  return copy;
}

void Plan::set_aside(Step& step) {
  patterns_.splice(patterns_.end(), nodes_, step.node);
  step.is_expanded = true;
}

void Plan::check_rereading(Problems& problems) const {
  problems.attempt({}, {}, [&] {
    for (const Node& node : nodes_) {
      if (node.spec.rereads) check_merges(node, node.spec.table);
    }
  });
}

StepReport Plan::total_of(const Step& step) {
  StepReport total = step.node->report;
  total.files = step.node->reading.tally.report();
  for (const auto& [name, copy] : step.copies) {
    total.rows_in += copy->report.rows_in;
    total.rows_out += copy->report.rows_out;
    total.rows_rejected += copy->report.rows_rejected;
    total.seconds += copy->report.seconds;
    if (const auto files = copy->reading.tally.report()) {
      if (!total.files) total.files.emplace();
      total.files->insert(total.files->end(), files->begin(), files->end());
    }
  }
  return total;
}

std::vector<StepReport> Plan::reports() const {
  std::vector<StepReport> all;
  for (const Step& step : steps_) {
    if (!step.is_expanded || step.node->role() == Role::Source) {
      all.push_back(total_of(step));
      continue;
    }
    for (const auto& [name, copy] : step.copies) all.push_back(copy->report);
  }
  return all;
}

std::vector<StepReport> Plan::template_totals() const {
  std::vector<StepReport> totals;
  for (const Step& step : steps_) {
    if (step.is_expanded) totals.push_back(total_of(step));
  }
  return totals;
}

}  // namespace weir::core
