#include "run.hpp"

#include <fmt/core.h>

#include <thread>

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

void carry_rows(Run& run) {
  bool may_have_rows = bind_if_new(run);
  if (may_have_rows && run.retry_with_needed_texts()) may_have_rows = bind_if_new(run);
  if (may_have_rows) {
    run.start();
    run.stream();
  }
  run.commit();
  run.close_steps();
}

/// Gives the outage, where that was all that went wrong.
std::optional<std::string> try_round(Run& run, bool has_committed) {
  Problems problems;
  problems.attempt({}, {}, [&] {
    run.begin_round(has_committed);
    carry_rows(run);
  });
  if (problems.all.empty()) return std::nullopt;
  const auto is_outage = [](const Problem& problem) { return problem.error.fault == Fault::Outage; };
  if (!std::ranges::all_of(problems.all, is_outage)) problems.throw_if_any();
  run.close_steps();
  return problems.what();
}

void wait_out_outage(Session& session) {
  constexpr int looks_in_a_second = 20;
  session.is_halted = false;
  for (int look = 0; look < looks_in_a_second; ++look) {
    session.check_stop();
    std::this_thread::sleep_for(std::chrono::milliseconds(1000 / looks_in_a_second));
  }
}

/// Makes the further rounds that a source asks for; see abi/follow.h.
void follow(Run& run) {
  Session& session = run.session;
  if (session.rounds.wants_another == 0) return;
  session.rounds.is_first = false;
  session.hush_repeats();
  std::optional<std::string> outage;
  while (std::exchange(session.rounds.wants_another, 0) != 0 || outage) {
    const std::optional<std::string> last = std::exchange(outage, try_round(run, /*has_committed=*/!outage));
    if (outage && outage != last) session.log(Level::Warning, *outage + "; trying again each second");
    if (last && !outage) session.log(Level::Note, "following again");
    if (outage) wait_out_outage(session);
  }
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
    carry_rows(run);
    follow(run);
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
  run.session.rounds.release();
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
