#include "inspecting/excerpt.hpp"
#include "inspecting/inspecting.hpp"
#include "inspecting/sample.hpp"

namespace weir::core {
namespace {

/// Transforms may drop most rows, so they are given more.
constexpr std::uint64_t sample_for_sources = 1000;
constexpr std::uint64_t sample_for_transforms = 10'000;

class Previewer {
 public:
  Previewer(const Catalog& catalog, const Job& job, const Context& context, const PreviewRequest& request)
      : request_(request), run_(catalog, job, context) {}

  Preview show() {
    Preview preview;
    run_.reporting([&] {
      run_.read_job();
      excerpt_ = excerpt_at(run_.spec, request_.step);
      refuse_effects();
      take_samples();
      end_in_heads();
      run_.whole_spec = std::exchange(run_.spec, excerpt_.job);
      run_.create_steps();
      run_.list_tables();
      run_.states().look();
      run_.bind();
      preview.tables = empty_tables();
      if (request_.rows == 0) return;
      run_.start();
      run_.stream();
    });
    preview.report = std::move(run_.report);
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
    const auto is_stateful = [&](const StepSpec& step) {
      return is_transform(step) && !step.info.is(WEIR_STATELESS);
    };
    const bool has_transforms = std::ranges::any_of(steps, is_transform);
    const std::uint64_t rows =
        std::max(request_.rows, has_transforms ? sample_for_transforms : sample_for_sources);
    const auto sources = std::ranges::count_if(steps, std::not_fn(is_transform));
    has_state_ = sources > 1 || std::ranges::any_of(steps, is_stateful);
    const std::vector<bool> is_side = side_steps();
    for (std::size_t i = 0; i < is_side.size(); ++i) {
      if (is_transform(steps[i]) || is_side[i] || request_.reads_all) continue;
      const Extent extent = extent_of(run_.session, steps[i]);
      if (!Sample::suits(steps[i], extent)) continue;
      // So that a pipe that falls idle shows what it has.
      if (extent.size == Extent::Size::Pipe) run_.session.hands_on_when_idle = true;
      Sample& sample = samples_.emplace_back(steps[i], extent, rows);
      insert_below(excerpt_, i, head_step([&sample]() -> Head& { return sample.new_head(); }, {}));
    }
  }

  /// Adds a last step that keeps the rows to show. Where a whole step is meant, it is a template.
  void end_in_heads() {
    std::vector<Link> links = excerpt_.links;
    if (excerpt_.is_whole_step) links.front().every_output = true;
    const auto make_head = [this]() -> Head& { return heads_.emplace_back(Head{request_.rows, true}); };
    JobSpec& job = excerpt_.job;
    job.upstream_first.push_back(job.steps.size());
    job.steps.push_back(head_step(make_head, std::move(links)));
  }

  std::string table_name(const Node& head) const {
    if (!excerpt_.is_whole_step) return head.spec.table;
    const Edge& edge = head.inputs.front();
    const std::string& id = edge.from->spec.id;
    const std::string& output = edge.from->outputs[edge.output].name;
    if (!output.empty()) return id + "." + output;
    const bool is_alone = edge.from->outputs.size() == 1 && edge.from->spec.table.empty();
    return is_alone ? "" : id;
  }

  std::vector<Preview::Table> empty_tables() {
    const std::size_t last_step = run_.spec.steps.size() - 1;
    std::vector<Preview::Table> tables;
    for (const Node& node : run_.plan().nodes()) {
      if (node.step == last_step) tables.push_back({table_name(node), node.input});
    }
    return tables;
  }

  const PreviewRequest& request_;
  Excerpt excerpt_;
  bool has_state_ = false;  // A row that is shown may depend on the rows that were left unread.
  std::deque<Sample> samples_;
  std::deque<Head> heads_;
  Run run_;  // Last, since its steps point to the heads.
};

}  // namespace

Preview preview(const Catalog& catalog, const Job& job, const Context& context,
                const PreviewRequest& request) {
  return Previewer(catalog, job, context, request).show();
}

}  // namespace weir::core
