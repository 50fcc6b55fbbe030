#include <fmt/core.h>

#include "files/local/parcels.hpp"
#include "native/at_scope_end.hpp"
#include "run.hpp"
#include "sharding/inputs.hpp"
#include "sharding/publisher.hpp"
#include "sharding/rules.hpp"
#include "sharding/sharding.hpp"
#include "sharding/stager.hpp"
#include "sharding/summary.hpp"

namespace weir::core {
namespace {

class Shard {
 public:
  Shard(const Catalog& catalog, const PlanFolder& folder, std::size_t number, const Context& context)
      : folder_(folder), number_(number), file_(folder.shard(number)), run_(catalog, folder.job(), context) {
    run_.session.shard = number;
    run_.session.plan = folder.manifest().id;
  }

  Report stage() {
    carry_out(run_, {[this] { validate(); }, [this] { work(); }});
    return std::move(run_.report);
  }

 private:
  void validate() {
    validate_planned(run_, folder_.manifest());
    // A shard is one of many, and may be tried again: it is the commit that tells of the job's failure.
    run_.spec.on_error.clear();
  }

  void work() {
    if (notes_that_plan_is_committed()) return;
    inputs_.emplace(folder_, number_);
    inputs_->check_unchanged(run_);
    try {
      inputs_->bind(run_);
      const bool is_there = file_facts(file_.path).has_value();
      if (is_there && is_sound()) {
        run_.session.log(Level::Note, fmt::format("shard {} is staged already", number_));
        return;
      }
      write_events(is_there ? Draft::IfThere::Replace : Draft::IfThere::Keep);
    } catch (const std::exception&) {
      // Another attempt may have won, and the commit have cleared this one's file or replaced its input.
      if (notes_that_plan_is_committed()) return;
      inputs_->check_unchanged(run_);
      throw;
    }
  }

  void write_events(Draft::IfThere if_there) {
    run_.start();
    EventWriter out(file_, run_.session.secrets);
    run_.show_phase(Progress::Phase::Streaming);
    Stager stager(run_.session, run_.plan(), folder_.manifest(), out);
    FirstFailure fatal = stager.run();
    inputs_->check_unchanged(run_);
    std::vector<StepParcel> parcels;
    if (!fatal.has_happened()) parcels = stager.files().hand_over();
    Summary summary = Summary::of(run_.plan());
    summary.stops_short = fatal.has_happened();
    summary.parcels = std::move(parcels);

    // An attempt that has outlasted the commit has made the hidden folders again.
    const AtScopeEnd tidy_up([&] {
      std::error_code ignored;
      if (!fs::exists(folder_.committed().path, ignored)) return;
      for (const StepParcel& each : summary.parcels) remove_parcel_folder(each.parcel);
    });
    const bool has_won = out.publish(summary.pack(), if_there);
    if (has_won) stager.files().keep();
    fatal.throw_if_any();
  }

  bool notes_that_plan_is_committed() {
    if (!file_facts(folder_.committed().path)) return false;
    run_.session.log(Level::Note, "the plan is committed already");
    return true;
  }

  /// Whether the staged file is undamaged, and goes to the end of the shard.
  bool is_sound() {
    try {
      FrameReader file(file_);
      while (!file.is_at_end()) {
        file.read(file.next());
        run_.session.check_stop();
      }
      const Summary summary = Summary::unpack(file.summary());
      check_parcels(run_.plan(), summary.parcels);
      return !summary.stops_short;
    } catch (const Error&) {
      return false;
    }
  }

  const PlanFolder& folder_;
  std::size_t number_;
  FramePath file_;
  std::optional<PlannedInputs> inputs_;
  Run run_;
};

}  // namespace

Report stage_shard(const Catalog& catalog, const PlanFolder& folder, std::size_t shard, const Context& own) {
  if (const std::size_t count = folder.manifest().shards; shard >= count) {
    throw mistake(fmt::format("there is no shard {}: the plan has {}, counted from 0", shard, count));
  }
  const Context context = folder.manifest().context(own);
  return Shard(catalog, folder, shard, context).stage();
}

}  // namespace weir::core
