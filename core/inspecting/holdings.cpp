#include "inspecting/holdings.hpp"

#include "planning/blame.hpp"
#include "planning/text_list.hpp"
#include "state/probe.hpp"

namespace weir::core {

std::vector<std::string> survey_holdings(Session& session, const JobSpec& job, const weir_owner& owner,
                                         std::span<const StoredState> states, bool releases) {
  std::vector<weir_text> saved;
  for (const StoredState& state : states) {
    if (!state.source.empty()) saved.push_back(detail::to_c(state.source));
  }
  const weir_holdings_request request{sizeof request, owner, saved.data(), saved.size(), releases ? 1U : 0U};
  std::vector<std::string> lines;
  for (const StepSpec& step : job.steps) {
    if (step.info.role != Role::Source || !step.info.is(WEIR_TABLES)) continue;
    blaming(step, [&] {
      const StepProbe probe(session, step);
      const auto* table = probe.instance.extension<weir_source_holdings>();
      if (!table) return;
      for (std::string& line : ask_for_list(probe.instance, table->survey, &request))
        lines.push_back(std::move(line));
    });
  }
  return lines;
}

}  // namespace weir::core
