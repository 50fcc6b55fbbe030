// What a shard and a commit have in common: the job comes from a plan.
#pragma once

#include "run.hpp"
#include "sharding/inputs.hpp"
#include "sharding/rules.hpp"

namespace weir::core {

class PlannedRun : public Run {
 protected:
  /// `context` is the one that the manifest gives.
  PlannedRun(const Catalog& catalog, const PlanFolder& folder, const Context& context)
      : Run(catalog, folder.job(), context), folder_(folder) {}

  void validate() override {
    folder_.manifest().check_plugins(catalog_);
    Run::validate();
    folder_.manifest().check_plugins(spec_);
    // A plugin may have been built again, to do less, under the same version.
    Problems problems;
    check_steps(job_, *plan_, problems);
    problems.throw_if_any();
  }

  const PlanFolder& folder_;
  std::optional<PlannedInputs> inputs_;
};

}  // namespace weir::core
