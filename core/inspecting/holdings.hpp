// What the databases of sources keep for a job's states; see weir_source_holdings.
#pragma once

#include <weir/stored_states.hpp>

#include "planning/node.hpp"

namespace weir::core {

/// Asks each of the job's sources that can tell. `owner` and `states` need not be of that job.
std::vector<std::string> survey_holdings(Session& session, const JobSpec& job, const weir_owner& owner,
                                         std::span<const StoredState> states, bool releases);

}  // namespace weir::core
