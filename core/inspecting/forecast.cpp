#include "inspecting/forecast.hpp"

#include <fmt/core.h>

#include "committing/rehearsal.hpp"
#include "inspecting/trial_run.hpp"
#include "messages/wording.hpp"
#include "planning/blame.hpp"
#include "planning/text_list.hpp"

namespace weir::core {
namespace {

void say_of(const Node& node, Level level, std::string_view words) {
  node.services.log(level, fmt::format("{} {}", node.spec.subject, words));
}

std::string foresee_file(Node& destination) {
  FileService& files = destination.services.files;
  const OutputPath& path = files.output->path();
  if (destination.partitioning) {
    const bool appends = files.output->settings().mode == OutputSettings::Mode::Append;
    return fmt::format("{} {} for each partition that gets rows",
                       appends ? "create or append to" : "create or replace", path.written());
  }
  if (path.is_stream()) return "write to " + (path.written() == "-" ? "standard output" : path.written());
  files.output->check_may_open();
  if (path.is_per_batch()) {
    const std::size_t old = path.existing_batches().size();
    const std::string creates = "create " + path.written();
    return old == 0 ? creates : fmt::format("{}, in place of {}", creates, count_of(old, "file"));
  }
  const auto old = path.file_system().facts(path.written());
  if (!old) return "create " + path.written();
  if (files.output->settings().mode != OutputSettings::Mode::Append) return "replace " + path.written();
  if (old->size > 0) {
    // The format refuses a file that these rows can't be added to.
    rehearse_opening(destination,
                     ExistingFile{path.file_system().open(path.written()), path.written(), files.input});
  }
  return "append to " + path.written();
}

void say_changes(const Foreseer& destination) {
  for (const auto& change : ask_for_list(*destination.node->instance, destination.table->foreseen)) {
    say_of(*destination.node, Level::Note, "would " + change);
  }
}

class Forecast {
 public:
  explicit Forecast(Run& run) : run_(run) {}

  /// Throws Problems.
  void make() {
    for (Node& node : run_.plan().nodes()) {
      if (node.role() == Role::Destination) blaming(node.spec, problems_, [&] { foresee(node); });
    }
    if (problems_.all.empty() && !wanting_rows_.empty()) problems_.attempt({}, {}, [&] { try_rows(); });
    for (const Foreseer& each : connected_) blaming(each.node->spec, problems_, [&] { say_changes(each); });
    if (!run_.spec.before.empty()) excuse_failures();
    problems_.throw_if_any();
  }

 private:
  void foresee(Node& destination) {
    if (!destination.terms.is_stated) {
      say_of(destination, Level::Warning, "is not checked, since its columns are not known");
      return;
    }
    if (destination.is(WEIR_FILES)) {
      say_of(destination, Level::Note, "would " + foresee_file(destination));
      return;
    }
    const auto* table = destination.instance->extension<weir_destination_forecast>();
    std::uint32_t foresight = WEIR_FORESIGHT_NONE;
    if (table) destination.instance->call(table->foresee, &foresight);
    if (foresight == WEIR_FORESIGHT_NONE) {
      say_of(destination, Level::Warning,
             "is not checked, since its component can't connect without writing");
      return;
    }
    connected_.push_back({&destination, table});
    if (foresight == WEIR_FORESIGHT_WANTS_ROWS) wanting_rows_.push_back({&destination, table});
  }

  void try_rows() {
    const auto hinders = [](const Node& node) {
      if (node.role() == Role::Destination) return false;
      const bool is_unopened = node.role() == Role::Source && node.outputs.empty();
      return is_unopened || node.is(WEIR_EFFECTS);
    };
    const auto& nodes = run_.plan().nodes();
    const auto hindrance = std::ranges::find_if(nodes, hinders);
    if (hindrance == nodes.end()) {
      run_on_trial(run_, wanting_rows_);
    } else {
      say_of(*hindrance, Level::Note, "is not run, so no row is tried on a destination");
    }
  }

  void excuse_failures() {
    const auto is_failure = [](const Problem& problem) { return problem.is_failure(); };
    for (Problem& problem : problems_.all) {
      if (!is_failure(problem)) continue;
      if (!problem.error.hint.empty()) problem.error.hint += '\n';
      problem.error.hint += R"(a run would fail, unless "before" sees to that)";
      run_.session.log(Level::Warning, word(problem, {}, run_.session.secrets));
    }
    std::erase_if(problems_.all, is_failure);
  }

  Run& run_;
  Problems problems_;
  std::vector<Foreseer> connected_;
  std::vector<Foreseer> wanting_rows_;
};

}  // namespace

void forecast(Run& run) { Forecast(run).make(); }

}  // namespace weir::core
