// The transform `aggregate`. Workers compute each row's key and arguments, and the groups are kept in one
// place.
#pragma once

#include <weir/plugin.hpp>

#include "rows/aggregate/grouping.hpp"

namespace weir::rows {

class Aggregate : public GatheringTransform {
 public:
  static Description describe();
  static void check(const Options& options, Services services) { AggregateQuery::check(options, services); }
  Aggregate(const Options& options, Setup& setup);

  void needs(std::span<const Needs> outputs, Needs& input) override;

  std::optional<Schema> partial_schema() const override;
  void reduce(const Chunk& chunk, TransformOutput& out) override;
  void merge(const Chunk& partial) override;
  std::unique_ptr<OutputPiece> next_piece() override;

 private:
  Verdicts partial_of(const Chunk& chunk);
  Chunk results_of(const Chunk& summaries);

  AggregateQuery query_;
  Grouping grouping_;
  Chunk waiting_;  // Summaries whose results are yet to be computed.
};

}  // namespace weir::rows
