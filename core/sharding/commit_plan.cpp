// A commit that can be killed anywhere and repeated. It leaves these marks in the plan's folder, in order:
//
//   staged/prepared  Every destination is about to commit. It has their counts and their bad rows.
//   committed        All have. It has the counts for `after` and the report, and staged/ can go.
//   done             `after` has run, and the report is written.
//
// A repeat from before `committed` streams all the rows again, but not to a destination that has them: a
// database knows, an append is finished from its record, and any other file is simply replaced once more.
#include <fmt/format.h>

#include "committing/commit.hpp"
#include "messages/wording.hpp"
#include "sharding/appends.hpp"
#include "sharding/planned_run.hpp"
#include "sharding/replay.hpp"
#include "sharding/sharding.hpp"
#include "sharding/summary.hpp"

namespace weir::core {
namespace {

constexpr std::size_t most_named_shards = 100;

class Committing final : public PlannedRun {
 public:
  Committing(const Catalog& catalog, const PlanFolder& folder, const Context& context)
      : PlannedRun(catalog, folder, context) {}

 private:
  void work() override {
    file_facts(folder_.committed().path) ? recall_counts() : commit_rows();
    close();
    clear_staged();
    perform(spec_.after, counts());
  }

  std::string retry_advice(std::string_view /*rows*/) const override {
    return fmt::format("`weir commit {}` will do the rest, and add no row twice", folder_.name());
  }

  void recall_counts() {
    session_.has_published = true;
    const Summary summary = Summary::unpack(FrameReader(folder_.committed()).summary());
    for (std::size_t step = 0; step < report_.steps.size(); ++step) {
      summary.copy_counts(step, report_.steps[step]);
      report_.steps[step].seconds = summary.steps[step].seconds;
    }
  }

  void commit_rows() {
    if (file_facts(folder_.prepared().path)) {
      session_.has_published = true;
      earlier_ = std::make_shared<FrameReader>(folder_.prepared());
    }
    const std::size_t shards = check_shards();
    inputs_.emplace(folder_, std::nullopt);
    inputs_->bind(*plan_);
    plan_->start();
    try {
      replay(shards);
    } catch (...) {
      std::error_code ignored;
      // Nothing went through, so the next attempt is as good as the first.
      if (!session_.has_published) fs::remove(folder_.prepared().path, ignored);
      throw;
    }
    FrameWriter(folder_.committed()).publish(Summary{false, report_.steps}.pack());
  }

  /// Gives how many are to be read: all, or up to one that stops short, as the job can't get past that.
  std::size_t check_shards() {
    Problems problems;
    std::vector<std::size_t> missing;
    std::size_t shard = 0;
    for (; shard < folder_.manifest().shards && !stops_short_; ++shard) {
      session_.check_stop();
      if (!file_facts(folder_.shard(shard).path)) {
        missing.push_back(shard);
      } else if (problems.all.size() < most_named_shards) {
        problems.attempt({}, {}, [&] { add_summary(shard); });
      }
    }
    if (!missing.empty()) problems.add(not_staged(missing), {});
    problems.throw_if_any();
    return shard;
  }

  void add_summary(std::size_t shard) {
    const Summary summary = Summary::unpack(FrameReader(folder_.shard(shard)).summary());
    for (std::size_t step = 0; step < report_.steps.size(); ++step)
      report_.steps[step].seconds += summary.steps.at(step).seconds;
    stops_short_ = summary.stops_short;
    if (stops_short_)
      session_.log(Level::Note,
                   fmt::format("shard {} stopped at a bad row, so the job can't succeed", shard));
  }

  Error not_staged(const std::vector<std::size_t>& missing) const {
    const std::span named(missing.data(), std::min(missing.size(), most_named_shards));
    const std::string more =
        named.size() < missing.size() ? fmt::format(" and {} more", missing.size() - named.size()) : "";
    return failure(fmt::format("shard {}{} {} not been staged", fmt::join(named, ", shard "), more,
                               missing.size() == 1 ? "has" : "have"))
        .with_hint(fmt::format("run `weir shard {} {}`{}", folder_.name(), missing.front(),
                               missing.size() == 1 ? "" : ", and so on"));
  }

  void replay(std::size_t shards) {
    Replay feed(folder_, *plan_, shards);
    feed.start_with(earlier_);
    for (Node* node : plan_->destinations()) {
      blaming(node->spec, [&] {
        if (has_its_rows(*node)) pass_over(*node, feed);
      });
    }
    EventWriter prepared(folder_.prepared(), session_.secrets);
    Rejects rejects(session_, report_.steps.size());
    rejects.on_add = [&](const BadRow& bad) {
      if (bad.node->role() == Role::Destination) prepared.write(bad);
    };
    Commits commits(session_, rejects, report_.steps);
    commits.on_prepared = [&] {
      if (stops_short_) throw bug("a shard stopped at a bad row that did not fail the job");
      for (const std::size_t step : recalled_)
        Summary::unpack(earlier_->summary()).copy_counts(step, report_.steps[step]);
      prepared.publish(Summary{false, report_.steps}.pack());
    };
    stream_and_commit(rejects, commits, &feed);
  }

  /// If it hasn't, this sees to it that the next attempt can tell.
  bool has_its_rows(Node& destination) {
    auto& output = destination.around.files.output;
    if (!output) {
      const Instance& instance = *destination.instance;
      std::uint32_t is_recorded = 0;
      instance.call(instance.extension<weir_destination_shards>(WEIR_DESTINATION_SHARDS)->record,
                    folder_.manifest().id.c_str(), destination.spec.id.c_str(), &is_recorded);
      return is_recorded != 0;
    }
    const FramePath record = folder_.append(destination.index);
    OutputSettings& settings = output->settings();
    settings.appending = std::bind_front(record_append, record);
    // The files of its batches that are there by now are the earlier attempt's.
    if (earlier_ && settings.mode == OutputSettings::Mode::Unset)
      settings.mode = OutputSettings::Mode::Replace;
    if (earlier_) return finish_append(record, session_);
    fs::remove(record.path);
    return false;
  }

  void pass_over(Node& destination, Replay& feed) {
    session_.has_published = true;
    session_.log(Level::Note, destination.spec.subject + " has this plan's rows already");
    destination.instance->stand_down();
    destination.around.files.output.reset();
    destination.terms.encoded.reset();
    if (!earlier_) return;
    feed.recall_bad_rows(destination);
    recalled_.push_back(destination.index);
  }

  void clear_staged() {
    std::error_code error;
    // A late attempt at a shard may be adding or removing its own file.
    for (int tries = 0; tries == 0 || (error && tries < 3); ++tries) fs::remove_all(folder_.staged(), error);
    if (error)
      session_.log(Level::Warning,
                   fmt::format("{} can't be removed: {}", folder_.staged().string(), error.message()));
  }

  std::shared_ptr<FrameReader> earlier_;  // What an earlier attempt prepared.
  std::vector<std::size_t> recalled_;     // The steps that committed then.
  bool stops_short_ = false;
};

void note(const Context& context, std::string_view message) {
  if (context.logger) context.logger(Level::Note, message);
}

/// Waits for any other commit of the plan. Gives nothing if a stop is requested meanwhile.
std::optional<Descriptor> take_turn(const PlanFolder& folder, const Context& context) {
  Descriptor lock = Descriptor::append(folder.lock(), [] {});
  for (bool has_waited = false; !lock.try_lock(); has_waited = true) {
    if (context.stop.stop_requested()) return std::nullopt;
    if (!has_waited) note(context, "waiting for another commit of this plan");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return lock;
}

}  // namespace

Report commit_plan(const Catalog& catalog, const PlanFolder& folder, const Context& own) {
  const auto turn = take_turn(folder, own);
  if (!turn) return {.status = Status::Failed, .stopped = true, .errors = {"the run was interrupted"}};
  if (file_facts(folder.done())) return note(own, "the plan is committed already"), Report();

  const Context context = folder.manifest().context(own);
  Report report = Committing(catalog, folder, context).run();
  try {
    if (report.ok()) Draft(folder.done()).publish();
  } catch (Error& error) {
    report.status = Status::Committed;
    report.errors.push_back(word(Problem{std::move(error)}, {}, {}));
  }
  return report;
}

}  // namespace weir::core
