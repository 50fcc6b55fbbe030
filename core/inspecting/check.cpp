#include <set>

#include "inspecting/extent.hpp"
#include "inspecting/forecast.hpp"
#include "inspecting/inspecting.hpp"
#include "messages/wording.hpp"

namespace weir::core {
namespace {

using Size = Extent::Size;

/// Mistakes show in three stages: against the descriptions, when a component is created, and when schemas are
/// worked out. A step that fails one stage doesn't keep the others from the next.
class Check {
 public:
  explicit Check(Run& run) : run_(run) {
    run.read_job(problems_);
    run.create_steps(problems_);
    is_wrong_ = !problems_.all.empty();
    if (!is_wrong_) run.warn_if_no_destination();
  }

  /// Whether a mistake showed before any source was opened.
  bool is_wrong() const { return is_wrong_; }

  void check_states() {
    if (is_wrong_) return;
    problems_.attempt({}, {}, [&] { run_.check_states(); });
    is_wrong_ = !problems_.all.empty();
  }

  /// Throws Problems.
  void finish() {
    Problems found;
    const auto opens = [&](const StepSpec& source) {
      return is_wrong_ ? is_quick(source) : may_open(source);
    };
    found.attempt({}, {}, [&] { run_.list_tables(opens); });
    found.attempt({}, {}, [&] {
      run_.bind([&](Node& source) {
        if (opens(source.spec)) run_.states().open(source);
      });
    });
    for (auto& problem : found.all) {
      if (!awaits_before(problem)) {
        problems_.all.push_back(std::move(problem));
        continue;
      }
      problem.error.hint = R"("before" may see to that; the steps that read it are checked only in part)";
      run_.session.log(Level::Note, word(problem, {}, run_.session.secrets));
    }
    problems_.throw_if_any();
  }

 private:
  /// With a mistake in hand, nobody wants to wait for a large input or a server.
  bool is_quick(const StepSpec& source) const {
    if (source.info.is(WEIR_EFFECTS) || source.own || source.info.option("url")) return false;
    const Size size = extent_of(run_.session, source).size;
    return size != Size::Large && size != Size::Pipe;
  }

  bool may_open(const StepSpec& source) {
    const bool acts = source.info.is(WEIR_EFFECTS);
    const Size size = extent_of(run_.session, source).size;
    if (size == Size::Missing || !source.info.is(WEIR_FILES)) may_be_missing_.insert(source.subject);
    if (!acts && size != Size::Pipe) return true;
    run_.session.log(Level::Note,
                     Message{source.subject + (acts ? " has outside effects" : " reads a pipe") +
                                 ", so it is not opened, and the steps that read it are checked only in part",
                             source.id});
    return false;
  }

  /// A file that is there but damaged is no missing input.
  bool awaits_before(const Problem& problem) const {
    return !run_.spec.before.empty() && problem.is_failure() &&
           (is_wrong_ || may_be_missing_.contains(problem.subject));
  }

  Run& run_;
  Problems problems_;
  bool is_wrong_ = false;
  std::set<std::string> may_be_missing_;  // The subjects of such sources.
};

}  // namespace

Report check(const Catalog& catalog, const Job& job, const Context& context) {
  Run run(catalog, job, context);
  run.reporting([&] {
    Check check(run);
    check.check_states();
    check.finish();
  });
  return std::move(run.report);
}

Report check_connected(const Catalog& catalog, const Job& job, const Context& context) {
  Run run(catalog, job, context);
  run.reporting([&] {
    Check check(run);
    check.check_states();
    if (!check.is_wrong()) {
      run.list_tables();
      run.states().look();
    }
    check.finish();
    const bool is_retried = run.retry_with_needed_texts();
    if (is_retried) {
      run.states().look();
      check.finish();
    }
    forecast(run);
  });
  return std::move(run.report);
}

void with_every_mistake(const Run& run, const std::function<void()>& validate) {
  try {
    validate();
  } catch (const Problems&) {
    Context quiet = run.session.context;
    quiet.logger = nullptr;
    quiet.listener = nullptr;
    quiet.progress = nullptr;
    Run again(run.catalog, run.job, quiet, run.local);
    Check check(again);
    if (check.is_wrong()) check.finish();
    throw;
  }
}

}  // namespace weir::core
