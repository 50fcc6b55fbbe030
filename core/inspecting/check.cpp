#include "inspecting/check.hpp"

#include <set>

#include "inspecting/extent.hpp"
#include "messages/wording.hpp"
#include "planning/attempt.hpp"
#include "planning/plan.hpp"
#include "running/progress.hpp"

namespace weir::core {
namespace {

using Size = Extent::Size;

class Check {
 public:
  Check(const Catalog& catalog, const Job& job, Session& session)
      : session_(session), spec_(read_job(job, catalog, session.context.params, session.secrets, problems_)) {
    adopt(session, spec_);
    plan_.emplace(session, spec_, problems_);
    is_wrong_ = !problems_.all.empty();
  }

  /// Whether a mistake showed before any source was opened.
  bool is_wrong() const { return is_wrong_; }

  /// Throws Problems.
  void finish() {
    const ProgressTicker ticker(session_);
    Problems found;
    found.attempt({}, {}, [&] {
      plan_->bind([&](Node& source) {
        if (is_wrong_ ? is_quick(source.spec) : may_open(source.spec)) source.open_source();
      });
    });
    for (auto& problem : found.all) {
      if (!awaits_before(problem)) {
        problems_.all.push_back(std::move(problem));
        continue;
      }
      problem.error.hint = R"("before" may see to that; the steps that read it are checked only in part)";
      session_.log(Level::Note, word(problem, {}, session_.secrets));
    }
    problems_.throw_if_any();
  }

 private:
  /// With a mistake in hand, nobody wants to wait for a large input or a server.
  static bool is_quick(const StepSpec& source) {
    if (source.info.is(WEIR_EFFECTS) || source.own || source.info.option("url")) return false;
    const Size size = extent_of(source).size;
    return size != Size::Large && size != Size::Pipe;
  }

  bool may_open(const StepSpec& source) {
    const bool acts = source.info.is(WEIR_EFFECTS);
    const Size size = extent_of(source).size;
    if (size == Size::Missing || !source.info.is(WEIR_FILES)) may_be_missing_.insert(source.subject);
    if (!acts && size != Size::Pipe) return true;
    session_.log(Level::Note,
                 source.subject + (acts ? " has outside effects" : " reads a pipe") +
                     ", so it is not opened, and the steps that read it are checked only in part");
    return false;
  }

  /// A file that is there but damaged is no missing input.
  bool awaits_before(const Problem& problem) const {
    return !spec_.before.empty() && problem.error.fault == Fault::Failure &&
           (is_wrong_ || may_be_missing_.contains(problem.subject));
  }

  Session& session_;
  Problems problems_;
  JobSpec spec_;
  std::optional<Plan> plan_;
  bool is_wrong_ = false;
  std::set<std::string> may_be_missing_;  // The subjects of such sources.
};

}  // namespace

Report check(const Catalog& catalog, const Job& job, const Context& context) {
  Session session(context);
  Report report;
  attempt(report, session, job, [&] { Check(catalog, job, session).finish(); });
  return report;
}

void with_every_mistake(const Catalog& catalog, const Job& job, const Context& context,
                        const std::function<void()>& validate) {
  try {
    validate();
  } catch (const Problems&) {
    Context quiet = context;
    quiet.logger = nullptr;
    quiet.progress = nullptr;
    Session session(quiet);
    if (Check again(catalog, job, session); again.is_wrong()) again.finish();
    throw;
  }
}

}  // namespace weir::core
