// Gives one destination its rows, batch by batch.
#pragma once

#include "running/batcher.hpp"
#include "running/lane.hpp"

namespace weir::core {

/// The cap that INSERT_MAX_SIZE sets. A bad one is a warning.
std::optional<std::uint64_t> insert_max_size(Session& session);

class BatchWriter {
 public:
  BatchWriter(Lane& lane, Node& node, StepReport& report, std::uint64_t overhead,
              std::optional<std::uint64_t> insert_max);

  // Like the lane's functions, these throw only Stopped.
  void write(const Encoded& rows);
  void end_batch();
  void finish();

 private:
  template <class Call>
  bool hand_over(Call call);

  Lane& lane_;
  Node& node_;
  StepReport& report_;
  Batcher batcher_;
  std::vector<std::pair<std::size_t, Traced>>
      held_;  // What may yet be refused, by its first row in the batch.
};

}  // namespace weir::core
