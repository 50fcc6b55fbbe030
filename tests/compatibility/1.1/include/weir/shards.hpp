// What a source needs to take part in a job over several machines; abi/shards.h gives the rules.
//
// Its description says shards(), and its constructor then has two more cases:
//
//     if (const Share* share = setup.share()) {
//       ...  // Read only share->parts. The columns are declared already.
//     } else {
//       ...  // Open the input, and declare the columns.
//       if (const PlanOutput* plan = setup.plan()) plan->add_part(...);
//     }
//
// One that reads each of its files by itself says shards_by_file(), and needs none of this.
#pragma once

#include <weir/abi/shards.h>

#include <weir/arrow.hpp>
#include <weir/detail/boundary.hpp>

namespace weir {

/// Where a source puts what the shards will need. The bytes are its own to define, and hold no secret.
class PlanOutput {
 public:
  explicit PlanOutput(const weir_plan_output& output) : output_(&output) {}

  std::size_t shards() const { return output_->shards; }

  /// What every shard must know besides the schema.
  WEIR_APART void set_findings(std::string_view findings) const {
    detail::call(output_->set_findings, output_, detail::to_c(findings));
  }

  /// The next part of the input, which one shard reads. Shards are balanced by `bytes`.
  WEIR_APART void add_part(std::string_view part, std::uint64_t bytes) const {
    detail::call(output_->add_part, output_, detail::to_c(part), bytes);
  }

 private:
  const weir_plan_output* output_;
};

/// What one shard gets back. The bytes live as long as the source does.
struct Share {
  WEIR_APART explicit Share(const weir_share& raw)
      : schema(import_schema(*raw.schema)), findings(detail::from_c(raw.findings)) {
    for (const weir_text part : std::span(raw.parts, raw.part_count)) parts.push_back(detail::from_c(part));
  }

  Schema schema;
  std::string_view findings;
  std::vector<std::string_view> parts;  // In order, and at least one.
};

}  // namespace weir
