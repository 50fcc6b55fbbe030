#include <fmt/core.h>

#include "committing/rejects.hpp"
#include "messages/wording.hpp"
#include "running/turns.hpp"
#include "running/workers.hpp"
#include "sharding/event_bytes.hpp"
#include "sharding/planned_run.hpp"
#include "sharding/sharding.hpp"
#include "sharding/summary.hpp"

namespace weir::core {
namespace {

using namespace std::chrono_literals;

/// Writes what the workers make of a shard's parts, in frames tagged with their source.
///
/// The workers take rows as far as a run's would at that source's turn, short of a destination that must be
/// open to encode. The rest is left to the commit.
class Stager final : Sink {
 public:
  Stager(Session& session, Plan& plan, EventWriter& out)
      : session_(session),
        plan_(plan),
        out_(out),
        traffic_(session, plan),
        lane_(traffic_, *this, std::nullopt),
        turns_(plan, lane_, [](Node&) {}) {
    for (Node* node : plan.destinations()) node->is_serial |= !is_encoded_in_shards(*node);
  }

  /// Throws a step's failure, which another attempt may not meet. At a bad row that fails the job, it stops
  /// and gives that; the events so far let the commit fail as one process would.
  std::optional<Problem> run(const PlannedInputs& inputs) {
    for (Node* source : sources_in_order(plan_)) {
      if (inputs.has_parts(*source)) stream(*source);
      if (fatal_) break;
      turns_.end(*source);
    }
    return std::move(fatal_);
  }

  Summary summary(bool stops_short) const {
    Summary summary{stops_short};
    for (const auto& node : plan_.nodes()) summary.steps.push_back({.seconds = traffic_.seconds(node)});
    return summary;
  }

 private:
  void take(Event /*event*/) override {}  // Passing a turn on, with no rows waiting, makes nothing to keep.

  void stream(Node& source) {
    out_.start(source.index);
    traffic_.is_parallel.assign(traffic_.is_parallel.size(), false);
    Workers workers(traffic_, source, turns_.mark_parallel(source, source.most_threads()));
    try {
      for (Event event;;) {
        const auto wait = workers.window().pop(event, std::chrono::steady_clock::now() + 50ms);
        session_.check_stop();
        if (wait == Window::Wait::End || (wait == Window::Wait::Got && !stage(event))) break;
      }
    } catch (...) {
      session_.is_halted = true;
      throw;
    }
    if (!fatal_) return;
    session_.is_halted = true;
    out_.write(ChunkEnd{});
  }

  /// Gives whether to go on. After a fatal bad row, another branch may fail earlier in the same chunk.
  bool stage(Event& event) {
    auto* failed = std::get_if<Failure>(&event);
    if (fatal_ && (failed || std::holds_alternative<ChunkEnd>(event))) return false;
    if (failed) throw Problems(problem_in(failed->node->spec, std::move(failed->error)));
    out_.write(event);
    if (const auto* tally = std::get_if<Tally>(&event); tally && tally->node->role() == Role::Source)
      session_.source_rows += tally->rows_out;
    auto* bad = std::get_if<BadRow>(&event);
    return !bad || count(std::move(*bad));
  }

  bool count(BadRow bad) {
    const Context& context = session_.context;
    if (context.rejects.empty()) {
      const bool ends_chunk = bad.node->role() == Role::Source;
      if (!fatal_ || bad.origin.precedes(fatal_origin_)) {
        fatal_origin_ = bad.origin;
        fatal_ = fatal_bad_row(std::move(bad));
      }
      return !ends_chunk;
    }
    if (++bad_rows_ <= context.max_rejects.value_or(UINT64_MAX)) return true;
    fatal_ =
        Problem{failure(fmt::format("this shard alone has {}, and --max-rejects allows {}",
                                    count_of(bad_rows_, "bad row"), bad_rows_ - 1))
                    .with_hint(fmt::format("`weir commit` will fail too, and write the job's first to {}",
                                           context.rejects))};
    return false;
  }

  Session& session_;
  Plan& plan_;
  EventWriter& out_;
  Traffic traffic_;
  Lane lane_;
  Turns turns_;
  std::uint64_t bad_rows_ = 0;
  std::optional<Problem> fatal_;
  Origin fatal_origin_;
};

class Sharding final : public PlannedRun {
 public:
  Sharding(const Catalog& catalog, const PlanFolder& folder, std::size_t shard, const Context& context)
      : PlannedRun(catalog, folder, context), shard_(shard), file_(folder.shard(shard)) {
    report_file_.reset();
  }

 private:
  /// A shard is one of many, and may be tried again: it is the commit that tells of the job's failure.
  void validate() override {
    PlannedRun::validate();
    spec_.on_error.clear();
  }

  void work() override {
    if (is_committed()) return;
    inputs_.emplace(folder_, shard_);
    inputs_->check_unchanged(spec_);
    const bool is_there = file_facts(file_.path).has_value();
    if (is_there && is_sound())
      return session_.log(Level::Note, fmt::format("shard {} is staged already", shard_));
    try {
      stage(is_there ? Draft::IfThere::Replace : Draft::IfThere::Keep);
    } catch (const std::exception&) {
      // Another attempt may have won, and the commit have cleared this one's file or replaced its input.
      if (is_committed()) return;
      inputs_->check_unchanged(spec_);
      throw;
    }
  }

  void stage(Draft::IfThere if_there) {
    inputs_->bind(*plan_);
    plan_->start();
    EventWriter out(file_, session_.secrets);
    Stager stager(session_, *plan_, out);
    ticker_->enter(Progress::Phase::Streaming);
    auto fatal = stager.run(*inputs_);
    inputs_->check_unchanged(spec_);
    out.publish(stager.summary(fatal.has_value()).pack(), if_there);
    if (fatal) throw Problems(std::move(*fatal));
  }

  bool is_committed() {
    if (!file_facts(folder_.committed().path)) return false;
    session_.log(Level::Note, "the plan is committed already");
    return true;
  }

  /// Whether the staged file is undamaged, and goes to the end of the shard.
  bool is_sound() {
    try {
      FrameReader file(file_);
      for (; const auto frame = file.next(); session_.check_stop()) file.read(*frame);
      return !Summary::unpack(file.summary()).stops_short;
    } catch (const Error&) {
      return false;
    }
  }

  std::size_t shard_;
  FramePath file_;
};

}  // namespace

Report stage_shard(const Catalog& catalog, const PlanFolder& folder, std::size_t shard, const Context& own) {
  if (const std::size_t count = folder.manifest().shards; shard >= count) {
    throw mistake(fmt::format("there is no shard {}: the plan has {}, counted from 0", shard, count));
  }
  const Context context = folder.manifest().context(own);
  return Sharding(catalog, folder, shard, context).run();
}

}  // namespace weir::core
