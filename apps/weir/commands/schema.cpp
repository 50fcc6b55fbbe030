#include "commands/commands.hpp"
#include "endpoint.hpp"
#include "inspecting/survey.hpp"
#include "running.hpp"
#include "terminal/characters.hpp"
#include "terminal/json_layout.hpp"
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
    out.append("  ").append(name).append(width + 2 - std::min(width, width_of(name)), ' ');
    out.append(style.paint(value, Tone::Cyan)) += '\n';
  }
  return out;
}

std::string describe(const core::Survey& survey, const Endpoint& source) {
  std::vector<std::pair<std::string, std::string>> columns;
  columns.reserve(survey.schema.size());
  for (const auto& [name, type] : survey.schema) {
    const std::string native = type.native_name().empty() ? "" : " (" + std::string(type.native_name()) + ")";
    columns.emplace_back(harmless(name),
                         harmless(type.to_string() + (type.is_untyped() ? " (only nulls)" : native)));
  }
  std::vector<std::pair<std::string, std::string>> found{{"source", harmless(source.component)}};
  for (const auto& option : survey.found.items) found.emplace_back(option.key, harmless(spaced_json(option)));
  return (columns.empty() ? "No columns.\n" : "Columns:\n" + listing(columns)) + "\nRead with:\n" +
         listing(found);
}

int schema(const Arguments& arguments) {
  const core::Catalog catalog(plugin_dirs(arguments));
  const Endpoint source = source_at(arguments.operands()[0], catalog, arguments);
  const Context context = context_from(arguments);
  const core::Survey survey = core::survey(catalog, Job().source(source.component, source.options), context);
  if (!survey.report.ok()) return conclude(survey.report);
  if (!arguments.has("json")) return print(describe(survey, source)), 0;
  print(indented_json(survey.pinned));
  if (!survey.pinned.find("types") && context.logger)
    context.logger(Level::Note, "the source " + quote(source.component) + " has no option \"types\" to pin");
  return 0;
}

}  // namespace

Command schema_command() {
  return {"schema",
          {"FILE"},
          "Shows a file's columns, their types and the dialect found.\n"
          "Types are inferred as a run would infer them, from the whole file.",
          {from_flag,
           input_flag,
           {"json", "", "Prints the source's options that pin all of that, to paste into a job."},
           quiet_flag},
          {"weir schema orders.csv", "weir schema feed.xml -i record=item --json",
           "weir schema shop.db -i table=lines"},
          schema};
}

}  // namespace weir::app
