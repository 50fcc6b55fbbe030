// The first rows at a step, from as little of the input as will do.
#pragma once

#include <weir/column.hpp>
#include <weir/report.hpp>

#include "job/spec.hpp"

namespace weir::core {

struct PreviewRequest {
  std::optional<std::string> step;  // See excerpt_at().
  std::uint64_t rows = 10;
  bool reads_all = false;  // No source is sampled.
  bool allows_effects = false;
};

struct Preview {
  struct Table {
    std::string name;  // Empty unless the step has named outputs.
    Schema schema;
    std::vector<Chunk> chunks;
  };
  /// One for each output. After a failure, they hold the rows that came before it.
  std::vector<Table> tables;
  /// How the tables may differ from what a run would give.
  std::vector<std::string> caveats;
  /// Only its status and errors are set.
  Report report;
};

/// Opens no destination, runs no action, and tells no source that its rows are committed.
Preview preview(const Catalog& catalog, const Job& job, const Context& context,
                const PreviewRequest& request);

}  // namespace weir::core
