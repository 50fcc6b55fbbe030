#include "inspecting/preview.hpp"

#include "inspecting/excerpt.hpp"
#include "inspecting/sample.hpp"
#include "planning/attempt.hpp"
#include "running/progress.hpp"
#include "running/runner.hpp"

namespace weir::core {
namespace {

/// Transforms may drop most rows, so they are given more.
constexpr std::uint64_t sample_for_sources = 1000;
constexpr std::uint64_t sample_for_transforms = 10'000;

class Previewer {
 public:
  Previewer(const Context& context, const PreviewRequest& request) : session_(context), request_(request) {}

  Preview run(const Catalog& catalog, const Job& job) {
    Preview preview;
    attempt(preview.report, session_, job, [&] {
      read(catalog, job);
      refuse_effects();
      take_samples();
      const ProgressTicker ticker(session_);
      Plan plan(session_, excerpt_.job);
      plan.bind();
      add_tables(plan, preview.tables);
      stream(plan);
    });
    // An input could not be opened, so there was no sample to speak of.
    if (preview.report.status == Status::Failed && preview.tables.empty()) return preview;
    for (std::size_t i = 0; i < preview.tables.size(); ++i)
      preview.tables[i].chunks = std::move(heads_[i].chunks);
    const bool needed_more = has_state_ || !std::ranges::all_of(heads_, &Head::is_full);
    for (const auto& sample : samples_) {
      if (const auto caveat = sample.caveat(needed_more)) preview.caveats.push_back(*caveat);
    }
    return preview;
  }

 private:
  void read(const Catalog& catalog, const Job& job) {
    const JobSpec whole = read_job(job, catalog, session_.context.params, session_.secrets);
    adopt(session_, whole);
    excerpt_ = excerpt_at(whole, request_.step);
  }

  void refuse_effects() const {
    if (request_.allows_effects) return;
    Problems problems;
    for (const auto& step : excerpt_.job.steps) {
      if (!step.info.is(WEIR_EFFECTS)) continue;
      problems.add(
          mistake("the " + name_of(step.info.role) + " " + quote(step.info.name) + " has outside effects")
              .with_hint("add --allow-effects to run it, or name an earlier step with --step"),
          step.written.place, step.subject);
    }
    problems.throw_if_any();
  }

  /// The steps that feed a side input. Part of a table to look things up in would give wrong rows, not fewer.
  std::vector<bool> side_steps() const {
    std::vector<Link> sides;
    for (const auto& step : excerpt_.job.steps) {
      std::ranges::copy_if(step.links, std::back_inserter(sides),
                           [](const Link& link) { return !link.side.empty(); });
    }
    return steps_above(excerpt_.job.steps, std::move(sides));
  }

  void take_samples() {
    auto& steps = excerpt_.job.steps;
    const auto is_transform = [](const StepSpec& step) { return step.info.role == Role::Transform; };
    const std::uint64_t rows = std::max(
        request_.rows, std::ranges::any_of(steps, is_transform) ? sample_for_transforms : sample_for_sources);
    has_state_ = std::ranges::count_if(steps, std::not_fn(is_transform)) > 1 ||
                 std::ranges::any_of(steps, [&](const StepSpec& step) {
                   return is_transform(step) && !step.info.is(WEIR_STATELESS);
                 });
    const std::vector<bool> is_side = side_steps();
    for (std::size_t i = 0; i < is_side.size(); ++i) {
      if (is_transform(steps[i]) || is_side[i] || request_.reads_all) continue;
      const Extent extent = extent_of(steps[i]);
      if (!Sample::suits(steps[i], extent)) continue;
      // So that a pipe that falls idle shows what it has.
      if (extent.size == Extent::Size::Pipe) session_.is_endless = true;
      insert_below(excerpt_, i, head_step(samples_.emplace_back(steps[i], extent, rows).head(), {}));
    }
  }

  void add_tables(Plan& plan, std::vector<Preview::Table>& tables) {
    const auto add = [&](std::string name, std::vector<Link> links) {
      plan.append(
          ends_.emplace_back(head_step(heads_.emplace_back(Head{request_.rows, true}), std::move(links))));
      tables.push_back({std::move(name), plan.nodes().back().input});
    };
    if (!excerpt_.is_whole_step) return add("", excerpt_.links);
    const Node& node = plan.nodes()[excerpt_.links.front().step];
    for (const auto& output : node.outputs) {
      const std::string name = output.name.empty() ? node.spec.id : node.spec.id + "." + output.name;
      add(node.outputs.size() == 1 && output.name.empty() ? "" : name, {Link{node.index, output.name}});
    }
  }

  void stream(Plan& plan) {
    if (request_.rows == 0) return;
    plan.start();
    std::vector<StepReport> counts(plan.nodes().size());
    Rejects rejects(session_, counts.size());
    Commits commits(session_, rejects, counts);
    Runner(session_, plan, commits, rejects, counts, {}).run();
  }

  Session session_;
  const PreviewRequest& request_;
  Excerpt excerpt_;
  bool has_state_ = false;  // A row that is shown may depend on the rows that were left unread.
  std::deque<Sample> samples_;
  std::deque<Head> heads_;
  std::deque<StepSpec> ends_;
};

}  // namespace

Preview preview(const Catalog& catalog, const Job& job, const Context& context,
                const PreviewRequest& request) {
  return Previewer(context, request).run(catalog, job);
}

}  // namespace weir::core
