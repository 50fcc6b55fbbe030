#include "phases/run.hpp"

#include <fmt/core.h>

#include "committing/guards.hpp"
#include "messages/wording.hpp"
#include "phases/progress_ticker.hpp"
#include "phases/text_needs.hpp"
#include "planning/blame.hpp"
#include "running/dispatcher.hpp"

namespace weir::core {
namespace {

Status status_after(const Problems& problems, const Session& session) {
  if (session.has_published) return Status::Committed;
  const auto is_mistake = [](const Problem& problem) { return problem.error.fault == Fault::Mistake; };
  return std::ranges::any_of(problems.all, is_mistake) ? Status::WrongJob : Status::Failed;
}

void add_counts(std::vector<StepReport>& steps, const std::vector<StepReport>& earlier) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < steps.size(); ++i) places[steps[i].id] = i;
  for (const StepReport& before : earlier) {
    if (!places.contains(before.id)) {
      steps.push_back(before);
      continue;
    }
    StepReport& step = steps[places[before.id]];
    for (const auto count :
         {&StepReport::rows_in, &StepReport::rows_out, &StepReport::rows_rejected, &StepReport::batches,
          &StepReport::inserted, &StepReport::updated, &StepReport::deleted}) {
      step.*count += before.*count;
    }
    step.seconds += before.seconds;
    step.largest_batch_bytes = std::max(step.largest_batch_bytes, before.largest_batch_bytes);
    step.committed = step.committed || before.committed;
  }
}

}  // namespace

/// Each member uses those above it.
struct Run::Attempt {
  Attempt(Session& session, const JobSpec& spec, const JobSpec& whole_spec, Problems& problems)
      : plan(session, spec, problems), states(session, whole_spec, plan) {}

  Plan plan;
  States states;
  SourceFeed sources;
  std::optional<ProgressTicker> ticker;
  std::optional<Committer> committer;
  std::optional<Dispatcher> dispatcher;
};

Run::Run(const Catalog& catalog_, const Job& job_, const Context& context, FileSystem& file_system)
    : catalog(catalog_), job(job_), session(context, file_system, &catalog_), local(file_system) {}

Run::~Run() = default;

bool Run::reporting(const std::function<void()>& phases) {
  Problems problems;
  try {
    problems.attempt({}, {}, phases);
  } catch (const Stopped&) {
    report.stopped = session.context.stop.stop_requested();
    problems.add(failure(report.stopped ? "the run was interrupted" : "the run was cut short"), {});
  } catch (const std::exception&) {
    problems.add(current_error(), {});
  }
  if (problems.all.empty()) return true;
  if (report.ok()) {
    report.status = status_after(problems, session);
    report.output_closed = session.output_closed;
  }
  for (auto& message : word(std::move(problems), job.contents(), session.secrets)) {
    const bool is_repeat = std::ranges::find(report.errors, message.text) != report.errors.end();
    if (!is_repeat) report.add_error(std::move(message));
  }
  return false;
}

void Run::read_job() { adopt(core::read_job(job, catalog, session.context.params, session.secrets)); }

void Run::read_job(Problems& problems) {
  adopt(core::read_job(job, catalog, session.context.params, session.secrets, problems));
}

void Run::adopt(JobSpec read) {
  spec = std::move(read);
  const Context& context = session.context;
  if (!context.state.empty()) spec.state.path = context.state;
  if (context.commit_rows > 0) spec.commit.rows = context.commit_rows;
  session.params.emplace(spec.params);
  session.spilling_steps =
      std::ranges::count_if(spec.steps, [](const StepSpec& step) { return step.info.is(WEIR_SPILLS); });
  session.commits_midway = static_cast<bool>(spec.commit);
  // Rows that a pipe has brought must not wait for more, or the commit would miss them.
  session.hands_on_when_idle = session.commits_midway;
  for (const auto& warning : spec.warnings) session.log(Level::Warning, warning);
}

void Run::warn_if_no_destination() {
  const auto leaves_a_trace = [](const StepSpec& step) {
    return step.info.role == Role::Destination ||
           (step.info.role == Role::Transform && (step.own || step.info.is(WEIR_EFFECTS)));
  };
  if (std::ranges::none_of(spec.steps, leaves_a_trace))
    session.log(Level::Warning, "the job has no destination, so its rows are read and then dropped");
}

void Run::create_steps() {
  Problems problems;
  create_steps(problems);
  problems.throw_if_any();
}

void Run::create_steps(Problems& problems) {
  session.begin_attempt();
  attempt_ = std::make_unique<Attempt>(session, spec, whole_spec ? *whole_spec : spec, problems);
  if (problems.all.empty()) problems.attempt({}, {}, [&] { states().find(); });
}

void Run::check_states() { states().check_rules(); }

void Run::open_report() {
  const std::string& path = session.context.report;
  const bool awaits_number = session.remembers && has_run_number(path);
  if (!path.empty() && !awaits_number) report_file().open();
}

void Run::act_before() {
  for (const auto& action : spec.before) act(action, {});
}

void Run::list_tables(const std::function<bool(const StepSpec&)>& may_list) {
  const auto has_holdings = [](const Node& node) {
    return node.instance && node.instance->extension<weir_source_holdings>();
  };
  const bool needs_owner = session.rounds.home.empty() && std::ranges::any_of(plan().nodes(), has_holdings);
  if (needs_owner && plan().has_all_instances()) find_owner(session, whole_spec ? *whole_spec : spec);
  const bool has_listed = plan().list_tables(may_list);
  if (!has_listed || !plan().has_all_instances()) return;
  states().find();
  // A job that is only part of one, as for a preview, is not held to them.
  if (!whole_spec) check_states();
}

bool Run::recall() {
  session.rounds.only_looks = false;
  list_tables();
  states().recall();
  attempt_->ticker.emplace(session);
  return !states().is_idle();
}

void Run::bind() {
  bind([this](Node& source) { states().open(source); });
}

void Run::bind(const Plan::OpenSource& open) {
  list_tables();
  if (!attempt_->ticker) attempt_->ticker.emplace(session);
  plan().bind(open);
}

bool Run::retry_with_needed_texts() {
  if (!declare_needed_texts(session, plan(), spec)) return false;
  // A source's last notes would be of the types that it is about to give up.
  for (Node& node : plan().nodes()) {
    if (node.instance) node.instance->voice = Instance::Voice::Muted;
  }
  close_steps();
  session.hush_repeats();
  create_steps();
  return true;
}

void Run::start() { plan().start(); }

void Run::stream() { stream(attempt_->sources, {}); }

void Run::stream(Feed& feed, CommitHooks hooks) {
  Committer& committer = attempt_->committer.emplace(session, plan(), states(), std::move(hooks));
  Dispatcher& dispatcher =
      attempt_->dispatcher.emplace(session, plan(), feed, committer, CommitPolicy(spec.commit));
  show_phase(Progress::Phase::Streaming);
  dispatcher.run();
}

void Run::commit() {
  show_phase(Progress::Phase::Committing);
  if (attempt_->committer && states().has_news()) {
    attempt_->committer->commit_last();
  } else {
    check_min_rows(session.min_rows(), 0);
    // The destinations abort, so that not even an empty file is left.
    attempt_->dispatcher.reset();
    attempt_->committer.reset();
    states().store_without_rows();
  }
  states().tidy();
}

void Run::close_steps() {
  if (attempt_) {
    report.steps = plan().reports();
    add_counts(report.steps, earlier_rounds_);
    template_totals_ = plan().template_totals();
  }
  attempt_.reset();
  session.release_resources();
}

void Run::begin_round(bool has_committed) {
  if (has_committed) earlier_rounds_ = report.steps;
  create_steps();
}

void Run::act_after() {
  std::map<std::string, std::string> counts;
  for (const auto* steps : {&report.steps, &template_totals_}) {
    for (const auto& step : *steps) {
      add_step_counts(counts, step.id, step.rows_in, step.rows_out, step.rows_rejected);
    }
  }
  for (const auto& action : spec.after) act(action, counts);
}

void Run::act_on_error() {
  const Shield shield(session);
  const std::string error = report.error();
  for (const auto& action : spec.on_error) reporting([&] { act(action, {{"error", error}}); });
}

/// `names` are those that only now have values, and that the action's options may use.
void Run::act(const Usage& action, const std::map<std::string, std::string>& names) {
  session.check_stop();
  blaming(action, [&] {
    const Setting options =
        names.empty() ? action.options : read_usage_options(action, {spec.params, session.secrets, names});
    StepServices services(session, action, options);
    const Instance instance(services);
    instance.call(instance.action().run);
  });
}

void Run::write_report() {
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (session.context.report.empty()) return;
  reporting([&] {
    FileWriter& file = report_file();
    file.start_file();
    file.write(report.to_json());
    file.prepare();
    try {
      file.commit();
    } catch (const Error& error) {
      // A report that is in place has told how the run went, and the exit status must agree with it.
      if (!is_report_in_place_ || file.path().is_stream()) throw;
      session.log(Level::Warning,
                  fmt::format("the report may not survive a power cut: {}: {}", error.file, error.message));
    }
  });
}

FileWriter& Run::report_file() {
  if (report_file_) return *report_file_;
  OutputSettings settings;
  settings.published = [this] { is_report_in_place_ = true; };
  settings.output_closed = [this] { session.output_closed = true; };
  settings.warn = [this](const std::string& message) { session.log(Level::Warning, message); };
  return report_file_.emplace(OutputPath(session.files(), session.numbered(session.context.report)),
                              std::move(settings));
}

Plan& Run::plan() { return attempt_->plan; }

States& Run::states() { return attempt_->states; }

void Run::show_phase(Progress::Phase phase) { attempt_->ticker->enter(phase); }

}  // namespace weir::core
