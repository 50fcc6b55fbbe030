// What the server keeps for a job, as `weir state` shows and drops it.
#pragma once

#include "postgres/changes/change_options.hpp"

namespace weir::pg {

TextList survey_holdings(const ChangeOptions& options, const HoldingsRequest& request, Services services);

}  // namespace weir::pg
