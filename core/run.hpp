// One run of a job, from its text to its report.
#pragma once

#include <weir/report.hpp>

#include "job/spec.hpp"

namespace weir::core {

Report run(const Catalog& catalog, const Job& job, const Context& context);

}  // namespace weir::core
