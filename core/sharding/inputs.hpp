// Opens each source of a plan in a later process, from what input_survey.hpp has kept.
#pragma once

#include <deque>

#include <weir/arrow.hpp>
#include "phases/run.hpp"
#include "sharding/input_survey.hpp"

namespace weir::core {

class PlannedInputs {
 public:
  /// With the parts of `shard`, or with none.
  PlannedInputs(const PlanFolder& folder, std::optional<std::size_t> shard);

  /// Throws Problems that name the files that are not as they were.
  void check_unchanged(const Run& run) const;

  /// Binds the plan, and checks that its columns are those that were planned. A source that has no parts here
  /// is never opened. This must outlive the plan's components.
  void bind(Run& run);

 private:
  struct Lent {
    Owned<ArrowSchema> schema;
    std::vector<weir_text> parts;
    weir_share share;
  };

  void take_share(std::string_view bytes);
  std::vector<StepSpec> tables_of(Node& source) const;
  void open(Node& source);
  void open_parts(Node& source, const PlannedSource& planned);

  std::uint32_t columns_checksum_;
  PlannedSources sources_;
  std::deque<Lent> lent_;
};

/// Of the columns of every stream of a bound plan.
std::uint32_t columns_checksum(Plan& plan);

}  // namespace weir::core
