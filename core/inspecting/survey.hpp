// What a source finds in its input, and the options that would pin it.
#pragma once

#include <weir/report.hpp>
#include <weir/type.hpp>

#include "job/spec.hpp"

namespace weir::core {

struct Survey {
  Schema schema;
  /// What the source worked out besides the types, as a map of its options.
  Setting found = Setting::map();
  /// The options that were given, but for the input's place and secrets; then `found` and `types`. They are
  /// spelt as in a job file.
  Setting pinned = Setting::map();
  /// Only its status and errors are set.
  Report report;
};

/// Opens the one step of `job`, a source, and reads no row.
Survey survey(const Catalog& catalog, const Job& job, const Context& context);

}  // namespace weir::core
