// A commit that can be killed anywhere and repeated. It leaves these marks in the plan's folder, in order:
//
//   staged/prepared  Every destination is about to commit. It has their counts and their bad rows.
//   committed        All have. It has the counts for `after` and the report, and staged/ can go.
//   done             `after` has run, and the report is written.
//
// A repeat from before `committed` streams all the rows again, but not to a destination that has them: a
// database knows, an append is finished from its record, and any other file is simply replaced once more.
// The files that the shards have written need only be published, and their store knows which have been.
#include <fmt/core.h>

#include "files/local/parcels.hpp"
#include "messages/wording.hpp"
#include "planning/blame.hpp"
#include "run.hpp"
#include "sharding/appends.hpp"
#include "sharding/division.hpp"
#include "sharding/inputs.hpp"
#include "sharding/publisher.hpp"
#include "sharding/replay.hpp"
#include "sharding/rules.hpp"
#include "sharding/sharding.hpp"
#include "sharding/staged_shards.hpp"

namespace weir::core {
namespace {

class PlanCommit {
 public:
  PlanCommit(const Catalog& catalog, const PlanFolder& folder, const Context& context)
      : folder_(folder), run_(catalog, folder.job(), context), session_(run_.session) {}

  Report commit() {
    const auto validate = [this] {
      validate_planned(run_, folder_.manifest());
      run_.open_report();
    };
    const auto work = [this] {
      inputs_.emplace(folder_, std::nullopt);
      inputs_->bind(run_);
      if (file_facts(folder_.committed().path)) {
        recall_counts();
      } else {
        commit_rows();
      }
      run_.close_steps();
      clear_staged();
      run_.act_after();
    };
    const std::string remedy =
        fmt::format("`weir commit {}` will do the rest, and add no row twice", folder_.name());
    carry_out(run_, {validate, work, remedy});
    run_.write_report();
    return std::move(run_.report);
  }

 private:
  void recall_counts() {
    session_.has_published = true;
    const Summary summary = Summary::unpack(FrameReader(folder_.committed()).summary());
    for (Node& node : run_.plan().nodes()) {
      summary.restore_counts(node);
      node.reading.tally = {};  // The files' counts are not kept.
      node.report.seconds = summary.steps[node.index].seconds;
    }
  }

  void commit_rows() {
    if (file_facts(folder_.prepared().path)) {
      session_.has_published = true;
      earlier_ = std::make_shared<FrameReader>(folder_.prepared());
    }
    StagedShards shards(folder_, session_, run_.plan());
    for (Node& node : run_.plan().nodes()) node.report.seconds = shards.totals[node.index].seconds;
    run_.start();
    try {
      replay(shards);
    } catch (...) {
      publishers_.clear();
      run_.close_steps();
      std::error_code ignored;
      // Nothing went through, so the next attempt is as good as the first.
      if (!session_.has_published) fs::remove(folder_.prepared().path, ignored);
      throw;
    }
    // A repeat from after the mark opens no destination, so their hidden folders must have gone by then.
    const std::string final_counts = Summary::of(run_.plan()).pack();
    publishers_.clear();
    remove_parcel_folders(shards);
    run_.close_steps();
    FrameWriter(folder_.committed()).publish(final_counts);
  }

  static void remove_parcel_folders(const StagedShards& shards) {
    for (const auto& [step, parcels] : shards.parcels) {
      for (const StepParcel& each : parcels) remove_parcel_folder(each.parcel);
    }
  }

  void take_from_shards(Node& destination, StagedShards& shards) {
    publishers_.try_emplace(&destination, destination, shards.parcels[destination.index],
                            earlier_ != nullptr);
    destination.terms.encoding.reset();
    const StepReport& total = shards.totals[destination.index];
    destination.report.rows_out = total.rows_out;
    destination.report.batches = total.batches;
    destination.report.largest_batch_bytes = total.largest_batch_bytes;
  }

  void replay(StagedShards& shards) {
    Replay feed(folder_, run_.plan(), shards.count, earlier_);
    const Division division(run_.plan(), folder_.manifest());
    for (Node* node : division.sets()) blaming(node->spec, [&] { take_from_shards(*node, shards); });
    for (Node* node : run_.plan().destinations()) {
      const bool is_unbound = node->excuse && !node->excuse->is_bound;
      if (is_unbound || division.is_in_shards(*node)) continue;
      blaming(node->spec, [&] {
        const bool has_its_rows = node->is(WEIR_FILES) ? complete_file(*node) : ask_for_record(*node);
        if (has_its_rows) pass_over(*node, feed);
      });
    }
    EventWriter prepared(folder_.prepared(), session_.secrets);
    CommitHooks hooks;
    hooks.on_set_aside = [&](const BadRow& bad) {
      if (bad.node->role() == Role::Destination) prepared.write(bad);
    };
    hooks.on_prepared = [&] {
      if (shards.stops_short) throw bug("a shard stopped at a bad row that did not fail the job");
      for (Node* node : recalled_) Summary::unpack(earlier_->summary()).restore_counts(*node);
      prepared.publish(counts_once_committed());
    };
    hooks.on_commit = [&](Node& destination) {
      if (division.is_in_shards(destination)) publishers_.at(&destination).publish();
    };
    run_.stream(feed, std::move(hooks));
    run_.commit();
  }

  std::string counts_once_committed() {
    Summary summary = Summary::of(run_.plan());
    for (Node* node : run_.plan().destinations()) count_changes(*node, summary.steps.at(node->index));
    return summary.pack();
  }

  /// Gives whether the store has the plan's rows. If not, it will record that it has along with them.
  bool ask_for_record(const Node& destination) const {
    const Instance& instance = *destination.instance;
    std::uint32_t is_recorded = 0;
    instance.call(instance.extension<weir_destination_shards>()->record, folder_.manifest().id.c_str(),
                  destination.spec.id.c_str(), &is_recorded);
    return is_recorded != 0;
  }

  /// Finishes an earlier attempt's append, and gives whether there was one. Has this attempt's recorded.
  bool complete_file(Node& destination) {
    const FramePath record = folder_.append(destination.index);
    OutputSettings& settings = destination.services.files.output->settings();
    settings.appending = std::bind_front(record_append, record);
    if (!earlier_) {
      fs::remove(record.path);
      return false;
    }
    // The files of its batches that are there by now are the earlier attempt's.
    if (settings.mode == OutputSettings::Mode::Unset) settings.mode = OutputSettings::Mode::Replace;
    return finish_append(record, session_);
  }

  void pass_over(Node& destination, Replay& feed) {
    session_.has_published = true;
    destination.services.log(Level::Note, destination.spec.subject + " has this plan's rows already");
    destination.instance->stand_down();
    auto& output = destination.services.files.output;
    if (output) output->open();  // That clears what the killed attempt had staged.
    output.reset();
    destination.terms.encoded.reset();
    destination.terms.encoding.reset();
    if (!earlier_) return;
    feed.recall_bad_rows(destination);
    recalled_.push_back(&destination);
  }

  void clear_staged() {
    std::error_code error;
    // A late attempt at a shard may be adding or removing its own file.
    for (int tries = 0; tries < 3; ++tries) {
      fs::remove_all(folder_.staged(), error);
      if (!error) return;
    }
    session_.log(Level::Warning,
                 fmt::format("{} can't be removed: {}", folder_.staged().string(), error.message()));
  }

  const PlanFolder& folder_;
  std::optional<PlannedInputs> inputs_;
  Run run_;
  Session& session_;
  std::map<const Node*, Publisher> publishers_;
  std::shared_ptr<FrameReader> earlier_;  // What an earlier attempt prepared.
  std::vector<Node*> recalled_;           // The destinations that committed then.
};

void note(const Context& context, std::string text) { tell(context, Level::Note, {.text = std::move(text)}); }

/// Waits for any other commit of the plan. Gives nothing if a stop is requested meanwhile.
std::optional<Descriptor> take_turn(const PlanFolder& folder, const Context& context) {
  Descriptor lock = Descriptor::append(folder.lock(), [] {});
  bool has_waited = false;
  try {
    wait_for_lock(lock, [&] {
      if (context.stop.stop_requested()) throw Stopped{WEIR_CANCELLED};
      if (!has_waited) note(context, "waiting for another commit of this plan");
      has_waited = true;
    });
  } catch (const Stopped&) {
    return std::nullopt;
  }
  return lock;
}

}  // namespace

Report commit_plan(const Catalog& catalog, const PlanFolder& folder, const Context& own) {
  const auto turn = take_turn(folder, own);
  if (!turn) {
    Report interrupted = Report::of(failure("the run was interrupted"));
    interrupted.stopped = true;
    return interrupted;
  }
  Draft::remove_abandoned(folder.done().parent_path());
  if (file_facts(folder.done())) {
    note(own, "the plan is committed already");
    return {};
  }

  const Context context = folder.manifest().context(own);
  Report report = PlanCommit(catalog, folder, context).commit();
  try {
    if (report.ok()) Draft(folder.done()).publish();
  } catch (Error& error) {
    report.status = Status::Committed;
    report.add_error(word(Problem{std::move(error)}, {}, {}));
  }
  return report;
}

}  // namespace weir::core
