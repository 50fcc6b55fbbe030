#include "run.hpp"

#include <fmt/core.h>

#include "inspecting/inspecting.hpp"

namespace weir::core {
namespace {

/// A line for the error of a run that had published something by the time that it failed.
std::string what_was_committed(const Report& report, const std::string& remedy) {
  std::string steps;
  for (const auto& step : report.steps) {
    if (!step.committed) continue;
    if (!steps.empty()) steps += ", ";
    steps += quote(step.id);
  }
  const bool is_sure = !steps.empty();
  const std::string what = is_sure ? steps + " had committed" : "rows were, or may have been, written";
  const std::string warning = fmt::format("a retry may write {} twice", is_sure ? "those rows" : "them");
  return fmt::format("\n  {} by then; {}", what, remedy.empty() ? warning : remedy);
}

/// Gives false, and binds nothing, where no source has anything new.
bool bind_if_new(Run& run) {
  const bool may_have_rows = run.recall();
  if (may_have_rows) run.bind();
  return may_have_rows;
}

}  // namespace

Report run(const Catalog& catalog, const Job& job, const Context& context, FileSystem& file_system) {
  Run run(catalog, job, context, file_system);
  Command command;
  command.validate = [&] {
    run.read_job();
    run.warn_if_no_destination();
    run.create_steps();
    run.check_states();
    run.open_report();
    if (run.states().is_exactly_once()) command.remedy = "the same command goes on from there";
  };
  command.work = [&] {
    run.act_before();
    bool may_have_rows = bind_if_new(run);
    if (may_have_rows && run.retry_with_needed_texts()) may_have_rows = bind_if_new(run);
    if (may_have_rows) {
      run.start();
      run.stream();
    }
    run.commit();
    run.close_steps();
    run.act_after();
  };
  carry_out(run, command);
  run.write_report();
  return std::move(run.report);
}

void carry_out(Run& run, const Command& command) {
  const bool is_valid = run.reporting([&] { with_every_mistake(run, command.validate); });
  if (is_valid) run.reporting(command.work);
  run.close_steps();
  if (!is_valid || run.report.ok()) return;
  if (run.session.has_published) {
    const std::string line = what_was_committed(run.report, command.remedy);
    run.report.errors.back() += line;
    run.report.error_messages.back().text += line;
  }
  run.act_on_error();
  run.session.release_resources();
}

}  // namespace weir::core
