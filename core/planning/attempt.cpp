#include "planning/attempt.hpp"

#include "messages/wording.hpp"
#include "planning/instance.hpp"

namespace weir::core {

void adopt(Session& session, const JobSpec& spec) {
  session.params.emplace(spec.params);
  session.is_endless = static_cast<bool>(spec.commit);
  for (const auto& warning : spec.warnings) session.log(Level::Warning, warning);
}

bool attempt(Report& report, const Session& session, const Job& job, const std::function<void()>& phase) {
  Problems problems;
  try {
    problems.attempt({}, {}, phase);
  } catch (const Stopped&) {
    report.stopped = session.context.stop.stop_requested();
    problems.add(failure(report.stopped ? "the run was interrupted" : "the run was cut short"), {});
  } catch (const std::exception&) {
    problems.add(current_error(), {});
  }
  if (problems.all.empty()) return true;
  const bool is_wrong =
      std::ranges::any_of(problems.all, [](auto& problem) { return problem.error.fault == Fault::Mistake; });
  if (report.ok())
    report.status = session.has_published ? Status::Committed : is_wrong ? Status::WrongJob : Status::Failed;
  for (auto& text : word(std::move(problems), job.contents(), session.secrets)) {
    if (std::ranges::find(report.errors, text) == report.errors.end())
      report.errors.push_back(std::move(text));
  }
  return false;
}

}  // namespace weir::core
