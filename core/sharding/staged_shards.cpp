#include "sharding/staged_shards.hpp"

#include <fmt/core.h>
#include "sharding/publisher.hpp"

namespace weir::core {
namespace {

constexpr std::size_t most_named_shards = 100;

Error not_staged(const PlanFolder& folder, const std::vector<std::size_t>& missing) {
  const std::size_t named = std::min(missing.size(), most_named_shards);
  std::string names = fmt::format("shard {}", missing.front());
  for (std::size_t i = 1; i < named; ++i) names += fmt::format(", shard {}", missing[i]);
  if (named < missing.size()) names += fmt::format(" and {} more", missing.size() - named);
  const bool is_one = missing.size() == 1;
  return failure(fmt::format("{} {} not been staged", names, is_one ? "has" : "have"))
      .with_hint(fmt::format("run `weir shard {} {}`{}", folder.name(), missing.front(),
                             is_one ? "" : ", and so on"));
}

}  // namespace

StagedShards::StagedShards(const PlanFolder& folder, Session& session, Plan& plan)
    : totals(plan.nodes().size()) {
  Problems problems;
  std::vector<std::size_t> missing;
  for (; count < folder.manifest().shards && !stops_short; ++count) {
    session.check_stop();
    const FramePath file = folder.shard(count);
    if (!file_facts(file.path)) {
      missing.push_back(count);
    } else if (problems.all.size() < most_named_shards) {
      problems.attempt({}, {}, [&] {
        Summary summary = Summary::unpack(FrameReader(file).summary());
        try {
          check_parcels(plan, summary.parcels);
        } catch (Error& error) {
          throw std::move(error).with_hint(file.damaged.hint);
        }
        add(std::move(summary));
      });
    }
  }
  if (stops_short) {
    session.log(Level::Note,
                fmt::format("shard {} stopped at a bad row, so the job can't succeed", count - 1));
  }
  if (!missing.empty()) problems.add(not_staged(folder, missing), {});
  problems.throw_if_any();
}

void StagedShards::add(Summary summary) {
  for (std::size_t step = 0; step < totals.size(); ++step) {
    StepReport& total = totals[step];
    const StepReport& own = summary.steps.at(step);
    total.seconds += own.seconds;
    total.rows_out += own.rows_out;
    total.batches += own.batches;
    total.largest_batch_bytes = std::max(total.largest_batch_bytes, own.largest_batch_bytes);
  }
  for (StepParcel& each : summary.parcels) parcels[each.step].push_back(std::move(each));
  stops_short = summary.stops_short;
}

}  // namespace weir::core
