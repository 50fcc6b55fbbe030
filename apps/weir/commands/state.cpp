#include <fmt/core.h>

#include <set>
#include <weir/stored_states.hpp>

#include "commands/commands.hpp"
#include "log.hpp"
#include "running.hpp"
#include "terminal/characters.hpp"

namespace weir::app {
namespace {

std::string json_string(const std::string& text) { return Setting(text).to_json(); }

/// What is known of a file, with its path first.
std::string file_as_json(const std::string& path, const std::string& known) {
  Setting file = Setting::map({{"path", path}});
  const Setting facts = Setting::parse(known).value();
  if (facts.form != Setting::Form::Object) {
    file.set("read", facts);
    return file.to_json();
  }
  for (const Setting& fact : facts.items) {
    if (fact.key != "path") file.items.push_back(fact);
  }
  return file.to_json();
}

/// With a line for each file, of which there may be millions.
void print_as_json(const StoredState& state) {
  const Setting tables = Setting::list({state.tables.begin(), state.tables.end()});
  std::string text =
      fmt::format(R"(  {{"name":{},"place":{},"run":{},"unfinished":{},"tables":{},"source":{})",
                  json_string(state.name), json_string(state.place), state.run, state.is_unfinished,
                  tables.to_json(), state.source.empty() ? "null" : state.source);
  text += R"(,"others":{)";
  const char* separator = "";
  for (const auto& [key, value] : state.others) {
    text += fmt::format("{}{}:{}", separator, json_string(key), value);
    separator = ",";
  }
  print(text + R"(},"files":[)");
  separator = "";
  for (const auto& [path, known] : state.files) {
    print(fmt::format("{}\n    {}", separator, file_as_json(path, known)));
    separator = ",";
  }
  print("]}");
}

void print_as_json(const StoredStates& stored) {
  const Setting holdings = Setting::list({stored.holdings.begin(), stored.holdings.end()});
  print(R"({"version":1,)" + (stored.holdings.empty() ? "" : R"("holdings":)" + holdings.to_json() + ",") +
        R"("states":[)");
  const char* separator = "\n";
  for (const StoredState& state : stored.states) {
    print(separator);
    print_as_json(state);
    separator = ",\n";
  }
  print("]}\n");
}

/// A cursor's state may list many rows.
std::string shortened(std::string_view json) {
  constexpr std::size_t most_bytes = 300;
  const std::string_view head = json.substr(0, most_bytes);
  return harmless(head.substr(0, utf8_prefix(head))) + (head == json ? "" : "…");
}

void print_in_words(const StoredState& state) {
  std::string text =
      fmt::format("{}\n  kept in: {}\n  last run: {}{}\n", harmless(state.name), harmless(state.place),
                  state.run, state.is_unfinished ? ", which left its load unfinished" : "");
  if (!state.source.empty()) text += fmt::format("  source: {}\n", shortened(state.source));
  if (state.source.empty()) text += fmt::format("  files: {}\n", state.files.size());
  print(text);
}

void tell_of_removal(const StoredState& state) {
  const std::string which = state.name.empty() ? "the damaged states" : "the state \"" + state.name + "\"";
  say_note(fmt::format("removed {} in {}", which, state.place));
}

/// A source says in `holds` what its database keeps for it.
void tell_of_holdings(const StoredStates& stored, bool has_removed) {
  std::set<std::string> held;
  for (const StoredState& state : stored.states) {
    const Setting saved = Setting::parse(state.source).value_or(Setting());
    if (const Setting* holds = saved.find("holds")) held.insert(holds->text);
  }
  for (const std::string& thing : held) {
    say_note(fmt::format("the source's database {} {}; add --source URL to {}",
                         has_removed ? "still keeps" : "keeps", harmless(thing),
                         has_removed ? "drop it, or it may fill that server's disk" : "see what that costs"));
  }
}

StoredStates states_given(const Arguments& arguments) {
  const std::string& location = arguments.operands()[0];
  const Host host(plugin_dirs(arguments));
  const StateRequest request{
      .name = arguments.text("name"), .removes = arguments.has("reset"), .source = arguments.text("source")};
  const Context context = context_from(arguments);
  const bool is_job =
      location == "-" || arguments.has("param") || arguments.has("state") || Job::is_job_file(location);
  return is_job ? states_of(host, Job::load(location), request, context)
                : states_at(host, location, request, context);
}

int show_states(const Arguments& arguments) {
  const StoredStates stored = states_given(arguments);
  if (stored.states.empty() && !stored.report.ok()) return conclude(stored.report);
  const bool may_note = !arguments.has("quiet");
  if (arguments.has("json")) {
    print_as_json(stored);
  } else if (!arguments.has("reset")) {
    std::ranges::for_each(stored.states, print_in_words);
    for (const std::string& line : stored.holdings) print(harmless(line) + "\n");
  }
  if (may_note && arguments.has("reset"))
    std::ranges::for_each(stored.holdings, [](const auto& line) { say_note(line); });
  if (may_note && stored.holdings.empty() && !arguments.has("name"))
    tell_of_holdings(stored, arguments.has("reset"));
  if (may_note && arguments.has("reset")) std::ranges::for_each(stored.states, tell_of_removal);
  if (may_note && stored.states.empty()) say_note("there is no state");
  return conclude(stored.report);
}

}  // namespace

Command state_command() {
  return {
      "state",
      {"JOB|DATABASE|FILE"},
      "Shows what sources remember, or removes it.\n"
      "It takes the states of a job's sources, or all that a database or a state file keeps.",
      {{"json", "", "Prints them as JSON, with every file."},
       {"reset", "", "Removes them, so that the next run reads everything. The rows that were loaded stay."},
       {"name", "NAME", "Takes only the state of this name."},
       {"source", "URL",
        "With a database or a file: the server whose changes it follows. Shows the slot there, or with "
        "--reset drops it."},
       param_flag,
       state_flag,
       quiet_flag},
      {"weir state shop.db", "weir state job.json --json", "weir state state.json --reset"},
      show_states};
}

}  // namespace weir::app
