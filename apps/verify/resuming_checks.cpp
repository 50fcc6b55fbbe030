// Whether a source that remembers goes on from just where a state says.
#include <fmt/core.h>

#include "answer.hpp"
#include "checks.hpp"
#include "fitting.hpp"
#include "json/json_scanner.hpp"

namespace weir::verifying {
namespace {

using Lines = std::vector<std::string>;

Outcome resumed_from(const Trial& trial, const std::string& state) {
  set_situation(state.empty() ? "it had no state" : "its state was " + state);
  Outcome outcome = run(trial, {.state = state});
  if (outcome.failure) breach("it failed: " + outcome.failure->message);
  for (const auto& [records, saved] : outcome.states) {
    if (!saved.empty() && find_json_mistake(saved))
      breach("it saved a state that is not JSON: " + quote(saved));
  }
  return outcome;
}

void require_rest(const Lines& all, std::uint64_t done, Outcome rest) {
  Lines wanted(all.begin() + static_cast<std::ptrdiff_t>(done), all.end());
  Lines given = std::move(rest.results["its output"]);
  std::ranges::sort(wanted);
  std::ranges::sort(given);
  if (!std::ranges::includes(given, wanted))
    breach(fmt::format("going on after {} of {} rows, it leaves out some of the rest", done, all.size()));
  if (given.size() > wanted.size() && !rest.rereads) {
    breach(fmt::format("going on after {} of {} rows, it gives {} more: some would be loaded twice", done,
                       all.size(), given.size()));
  }
}

}  // namespace

void check_resuming(const Case& subject) {
  require_table<weir_source_state>(subject);
  const Trial trial = fit(subject).trial;
  Outcome whole = resumed_from(trial, "");
  if (whole.was_stopped) skip("it ran, but seems endless");
  if (whole.states.empty()) skip("it remembers nothing with these options; -o may give it others");
  if (!whole.bad_rows.empty()) skip("its input has bad records; give it a clean one");
  const Lines& all = whole.results["its output"];
  for (const auto& [records, state] : whole.states) require_rest(all, records, resumed_from(trial, state));

  const std::string& last = whole.states.rbegin()->second;
  const Outcome idle = resumed_from(trial, last);
  if (!idle.rereads && idle.states.rbegin()->second != last)
    breach("with nothing new, it saves another state");

  set_situation("its state was none that it could have saved");
  if (!run(trial, {.state = R"(["damaged"])"}).failure) breach("it didn't fail, so it would load rows twice");
}

}  // namespace weir::verifying
