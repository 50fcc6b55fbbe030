#include <fmt/core.h>

#include <weir/inspect.hpp>

#include "commands/commands.hpp"
#include "endpoint.hpp"
#include "layout/json_layout.hpp"
#include "running.hpp"
#include "terminal/characters.hpp"
#include "terminal/style.hpp"

namespace weir::app {
namespace {

/// Nothing is cut, as a table would cut a long type.
std::string listing(const std::vector<std::pair<std::string, std::string>>& rows) {
  constexpr std::size_t widest_aligned = 40;
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, std::min(width_of(row.first), widest_aligned));
  const Style style = Style::of(Stream::Output);
  std::string out;
  for (const auto& [name, value] : rows) {
    const std::string gap(width + 2 - std::min(width, width_of(name)), ' ');
    out += fmt::format("  {}{}{}\n", name, gap, style.paint(value, Tone::Cyan));
  }
  return out;
}

std::string columns_of(const Schema& schema) {
  std::vector<std::pair<std::string, std::string>> columns;
  columns.reserve(schema.size());
  for (const auto& [name, type] : schema) {
    const std::string native = type.native_name().empty() ? "" : " (" + std::string(type.native_name()) + ")";
    columns.emplace_back(harmless(name),
                         harmless(type.to_string() + (type.is_untyped() ? " (only nulls)" : native)));
  }
  return columns.empty() ? "No columns.\n" : "Columns:\n" + listing(columns);
}

std::string describe(const Survey& survey, const Endpoint& source) {
  std::vector<std::pair<std::string, std::string>> found{{"source", harmless(source.component)}};
  for (const auto& option : survey.found.items) found.emplace_back(option.key, harmless(spaced_json(option)));
  return columns_of(survey.schema) + "\nRead with:\n" + listing(found);
}

int schema_of_step(const Host& host, const Job& job, const Arguments& arguments) {
  const PreviewRequest request{.step = arguments.text("step"), .rows = 0, .reads_all = true};
  const Preview found = preview(host, job, request, context_from(arguments));
  if (!found.report.ok()) return conclude(found.report);
  Setting outputs = Setting::map();
  std::string text;
  for (const Preview::Table& table : found.tables) {
    Setting& types = outputs[table.name]["types"] = Setting::map();
    types.key = "types";
    for (const Field& field : table.schema) types.set(field.name, field.type.to_string());
    if (!text.empty()) text += '\n';
    text += (table.name.empty() ? "" : harmless(table.name) + "\n") + columns_of(table.schema);
  }
  const Setting* only = outputs.items.size() == 1 ? outputs.find("") : nullptr;
  print(arguments.has("json") ? indented_json(only ? *only : outputs) : text);
  return 0;
}

int schema(const Arguments& arguments) {
  const Host host(plugin_dirs(arguments));
  const std::string& file = arguments.operands()[0];
  const bool names_source = arguments.has("from") || arguments.has("input");
  if (!names_source && Job::is_job_file(file)) return schema_of_step(host, Job::load(file), arguments);
  if (arguments.has("step")) throw mistake("--step is for a job, and " + quote(file) + " is read as data");
  const Endpoint source = source_given(host, arguments.operands()[0], arguments);
  const Context context = context_from(arguments);
  const Survey found = survey(host, source.component, source.options, context);
  if (!found.report.ok()) return conclude(found.report);
  const bool wants_json = arguments.has("json");
  print(wants_json ? indented_json(found.pinned) : describe(found, source));
  if (wants_json && !found.pinned.find("types") && context.listener)
    say_note("the source " + quote(source.component) + " has no option \"types\" to pin");
  return 0;
}

}  // namespace

Command schema_command() {
  return {"schema",
          {"FILE"},
          "Shows a file's columns, their types and the dialect found.\n"
          "Types are inferred as a run would infer them, from the whole file. For a job, it shows the "
          "columns at a step.",
          {from_flag,
           input_flag,
           {"step", "ID", "The step of a job, or ID.OUTPUT. The default is the last source or transform."},
           param_flag,
           {"json", "", "Prints the source's options that pin all of that, to paste into a job."},
           quiet_flag},
          {"weir schema orders.csv", "weir schema feed.xml -i record=item --json",
           "weir schema shop.db -i table=lines"},
          schema};
}

}  // namespace weir::app
