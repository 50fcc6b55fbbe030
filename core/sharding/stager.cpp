#include "sharding/stager.hpp"

#include <fmt/core.h>

#include "messages/wording.hpp"
#include "sharding/rules.hpp"

namespace weir::core {

Stager::Stager(Session& session, Plan& plan, const Manifest& manifest, EventWriter& out)
    : session_(session),
      out_(out),
      division_(plan, manifest),
      runner_(session, plan, sources_, *this),
      files_(session, plan, division_) {
  for (Node* node : plan.destinations()) {
    if (!division_.is_in_shards(*node) && !is_encoded_in_shards(*node)) node->is_serial = true;
  }
}

FirstFailure Stager::run() {
  try {
    runner_.run();
  } catch (const Stopped&) {
    step_failure_.throw_if_any();
    if (!has_stopped_short_) throw;
  }
  return std::move(fatal_);
}

Workload Stager::begin(Node& source) {
  out_.start(source.index);
  files_.open_below(source, runner_.carrier());
  return Workload::ReadAndCarry;
}

/// Takes rows on towards the shard's own files. Gives false for any other event.
bool Stager::carries_on(const Event& event) try {
  if (const auto* delivery = std::get_if<Delivery>(&event)) {
    if (!division_.is_in_shards(*delivery->edge->to)) return false;
    runner_.scheduler().deliver(*delivery->edge, delivery->rows);
    return true;
  }
  const auto* encoded = std::get_if<Encoded>(&event);
  if (!encoded || !division_.is_in_shards(*encoded->node)) return false;
  if (!fatal_.has_happened()) files_.write(*encoded);
  return true;
} catch (Problems& problems) {
  step_failure_.settle(std::move(problems.all.front()));
  halt(session_);
}

void Stager::take(Event event) {
  if (std::holds_alternative<ChunkEnd>(event) || std::holds_alternative<SplitEnd>(event)) {
    end_chunk();
    return;
  }
  if (auto* failure = std::get_if<Failure>(&event)) {
    if (fatal_.has_happened()) stop_short();
    step_failure_.consider(std::move(*failure));
    halt(session_);
  }
  if (carries_on(event)) return;
  out_.write(event);
  has_open_chunk_ = true;
  if (const auto* tally = std::get_if<Tally>(&event); tally && tally->node->role() == Role::Source) {
    session_.source_rows += tally->rows_out;
    tally->node->reading.tally.count_rows(tally->origins.as_records());
  }
  if (auto* bad = std::get_if<BadRow>(&event)) count(std::move(*bad));
}

void Stager::end_chunk() {
  if (fatal_.has_happened()) stop_short();
  // A source that has no part here must leave no frame, or the commit would take the source before it for
  // ended.
  if (has_open_chunk_) out_.write(ChunkEnd{});
  has_open_chunk_ = false;
}

void Stager::count(BadRow bad) {
  if (!session_.keeps_rejects()) {
    // Otherwise another branch may fail earlier in the same chunk.
    const bool ends_chunk = bad.node->role() == Role::Source;
    fatal_.consider(std::move(bad));
    if (ends_chunk) stop_short();
    return;
  }
  const Context& context = session_.context;
  ++bad_rows_;
  if (!context.max_rejects || bad_rows_ <= *context.max_rejects) return;
  fatal_.settle({failure(fmt::format("this shard alone has {}, and --max-rejects allows {}",
                                     count_of(bad_rows_, "bad row"), *context.max_rejects))
                     .with_hint(fmt::format("`weir commit` will fail too, and write the job's first to {}",
                                            context.rejects))});
  stop_short();
}

void Stager::stop_short() {
  out_.write(ChunkEnd{});
  has_stopped_short_ = true;
  halt(session_);
}

}  // namespace weir::core
