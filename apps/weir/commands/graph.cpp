#include <fmt/format.h>

#include "commands/commands.hpp"
#include "inspecting/outline.hpp"
#include "running.hpp"
#include "terminal/characters.hpp"

namespace weir::app {
namespace {

using core::Role;
using Step = core::Outline::Step;

std::string label_of(const core::Link& link) {
  if (link.side.empty()) return link.output;
  return (link.output.empty() ? "with " : link.output + ", with ") + link.side;
}

/// Graphviz reads backslashes and HTML entities even inside quotes.
std::string dot_text(std::string_view text) {
  std::string out;
  for (const char c : harmless(text)) {
    if (c == '"' || c == '\\') out += '\\';
    c == '&' ? out += "&amp;" : out += c;
  }
  return out;
}

std::string dot(const std::vector<Step>& steps) {
  // Two ids may differ only in what harmless() escapes.
  std::vector<std::string> names;
  for (const auto& step : steps) {
    std::string name = dot_text(step.id);
    while (std::ranges::find(names, name) != names.end()) name += '_';
    names.push_back(std::move(name));
  }
  std::string nodes;
  std::string edges;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    nodes += fmt::format("  \"{}\" [label=\"{}{}\"{}];\n", names[i], dot_text(step.id),
                         step.id == step.component ? "" : "\\n(" + step.component + ")",
                         step.role == Role::Source        ? ", style=rounded"
                         : step.role == Role::Destination ? ", shape=cylinder"
                                                          : "");
    for (const auto& link : step.links) {
      const std::string label = dot_text(label_of(link));
      edges += fmt::format(
          "  \"{}\" -> \"{}\"{};\n", names[link.step], names[i],
          label.empty() ? ""
                        : fmt::format(" [label=\"{}\"{}]", label, link.side.empty() ? "" : ", style=dashed"));
    }
  }
  return "digraph job {\n  node [shape=box, fontname=Helvetica];\n  edge [fontname=Helvetica];\n" + nodes +
         edges + "}\n";
}

/// Mermaid reads HTML, Markdown and directives inside quotes, so punctuation is given by its number.
std::string mermaid_text(std::string_view text) {
  const std::string plain = harmless(text);
  const auto is_alphanumeric = [&](std::size_t at) {
    return at < plain.size() && std::isalnum(static_cast<unsigned char>(plain[at])) != 0;
  };
  std::string out;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const char c = plain[i];
    const bool joins_words = (c == '_' || c == ' ') && is_alphanumeric(i - 1) && is_alphanumeric(i + 1);
    const bool stays = is_alphanumeric(i) || joins_words || static_cast<unsigned char>(c) > 127;
    stays ? out += c : out += fmt::format("#{};", static_cast<int>(c));
  }
  return out;
}

/// Nodes are numbered, as an id such as "end" is a word of Mermaid's own.
std::string mermaid(const std::vector<Step>& steps) {
  std::string nodes;
  std::string edges;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    const std::string text = mermaid_text(step.id) +
                             (step.id == step.component ? "" : "<br>(" + mermaid_text(step.component) + ")");
    nodes += step.role == Role::Source        ? fmt::format("  s{}([\"{}\"])\n", i + 1, text)
             : step.role == Role::Destination ? fmt::format("  s{}[(\"{}\")]\n", i + 1, text)
                                              : fmt::format("  s{}[\"{}\"]\n", i + 1, text);
    for (const auto& link : step.links) {
      const std::string label = mermaid_text(label_of(link));
      edges += fmt::format("  s{} {}{} s{}\n", link.step + 1, link.side.empty() ? "-->" : "-.->",
                           label.empty() ? "" : "|\"" + label + "\"|", i + 1);
    }
  }
  return "flowchart TD\n" + nodes + edges;
}

int graph(const Arguments& arguments) {
  const Job job = read_job_file(arguments.operands()[0]);
  const core::Outline outline =
      core::outline(core::Catalog(plugin_dirs(arguments)), job, context_from(arguments));
  if (outline.report.ok())
    print(arguments.text("format") == "dot" ? dot(outline.steps) : mermaid(outline.steps));
  return conclude(outline.report);
}

}  // namespace

Command graph_command() {
  return {"graph",
          {"JOB"},
          "Prints a job as a picture.\n"
          "Named outputs are labelled, and side inputs are dashed. No input is opened.",
          {{"format", "mermaid|dot", "The language of the picture. The default is mermaid."}, param_flag},
          {"weir graph job.json", "weir graph job.json --format dot | dot -Tsvg > job.svg"},
          graph};
}

}  // namespace weir::app
