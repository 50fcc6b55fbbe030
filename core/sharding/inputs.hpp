// What the sources said when the plan was made, and which shard reads which of their parts.
//
// In the plan's file `inputs`, frame I has the parts of shard I, and the summary has the rest.
#pragma once

#include <weir/arrow.hpp>

#include "phases/run.hpp"
#include "sharding/plan_folder.hpp"

namespace weir::core {

struct PlannedSource {
  std::vector<MatchedFile> files;
  Schema schema;
  std::string findings;
  std::vector<std::string> parts;
};

/// By the place of their steps in the job.
using PlannedSources = std::map<std::size_t, PlannedSource>;

/// Opens each source for a plan, and keeps what it says.
class InputSurvey {
 public:
  explicit InputSurvey(std::size_t shards) : shards_(shards) {}

  /// In place of open_source().
  void open(Node& source);

  /// Deals the parts out in runs of about equal size, so that the shards in order are the input in order.
  /// `order` is that in which the sources are read. Gives how many shards got any.
  std::size_t write(const PlanFolder& folder, const std::vector<Node*>& order) const;

 private:
  std::size_t shards_;
  PlannedSources sources_;
  std::map<std::size_t, std::vector<std::uint64_t>> sizes_;  // Of each source's parts.
};

/// Opens each source in a later process.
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

  void open(Node& source);

  std::uint32_t columns_checksum_;
  PlannedSources sources_;
  std::deque<Lent> lent_;
};

/// Of the columns of every stream of a bound plan.
std::uint32_t columns_checksum(Plan& plan);

}  // namespace weir::core
