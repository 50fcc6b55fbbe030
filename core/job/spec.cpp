#include "job/spec.hpp"

#include <fmt/core.h>

#include <set>

#include "job/options.hpp"
#include "job/templates.hpp"
#include "job/wiring.hpp"
#include "text/number_text.hpp"

namespace weir::core {
namespace {

using Form = Setting::Form;

std::optional<std::uint64_t> count_in(const Setting& options, std::string_view name,
                                      std::uint64_t most = INT64_MAX) {
  const Setting* value = options.find(name);
  if (!value) return std::nullopt;
  const auto count = std::stoll(value->text);
  if (count < 1) refuse(value->place, mistake(quote(name) + " must be at least 1, not " + value->text));
  return std::min<std::uint64_t>(count, most);
}

class JobReader {
 public:
  JobReader(const Job::Contents& job, const Catalog& catalog, Secrets& secrets, Problems& problems)
      : job_(job),
        catalog_(catalog),
        secrets_(secrets),
        substitution_(spec_.params, secrets),
        problems_(problems) {}

  JobSpec read(const std::map<std::string, Setting>& params) {
    check_root();
    // Without the parameters, every use of one would be a mistake too.
    problems_.attempt({}, {},
                      [&] { spec_.params = read_parameters(job_.root.find("params"), params, secrets_); });
    if (spec_.params.form != Form::Object) problems_.throw_if_any();
    problems_.attempt({}, {}, [&] { read_commit(); });
    problems_.attempt({}, {}, [&] { read_state(); });
    read_steps();

    std::map<std::string, std::string> counts;
    for (const auto& step : spec_.steps) add_step_counts(counts, step.id, 0, 0, 0);
    spec_.before = read_actions("before", {});
    spec_.after = read_actions("after", std::move(counts));
    spec_.on_error = read_actions("on_error", {{"error", "error"}});
    return std::move(spec_);
  }

 private:
  void check_root() {
    if (const auto& error = job_.syntax_error) {
      const bool may_be_data = !job_.text.empty() && job_.text.find("steps") == std::string::npos;
      refuse(error->place,
             mistake(error->message)
                 .with_hint(may_be_data ? "`weir preview` and `weir copy` take a file of data" : ""));
    }
    const Setting& root = job_.root;
    if (root.form != Form::Object)
      refuse(root.place, mistake("a job is an object with \"steps\", not " + show(root)));
    const std::vector<std::string> known{"steps",    "params", "before", "after",
                                         "on_error", "commit", "state",  "$schema"};
    for (const auto& entry : root.items) {
      if (std::ranges::find(known, entry.key) != known.end()) continue;
      problems_.add(mistake("a job has no key " + quote(entry.key)).with_hint(suggest(entry.key, known)),
                    entry.key_place);
    }
  }

  std::span<const Setting> list_at(std::string_view key) {
    const Setting* list = job_.root.find(key);
    if (list && list->form == Form::Array) return list->items;
    if (list) problems_.add(mistake(quote(key) + " takes a list, not " + show(*list)), list->place);
    return {};
  }

  Setting read_group(const Setting* group, const std::vector<OptionInfo>& declared) const {
    return group ? read_options(substitution_.apply(*group), declared) : Setting::map();
  }

  void read_commit() {
    const Setting* given = job_.root.find("commit");
    if (!given) return;
    const Setting every = read_group(given, commit_options);
    CommitEvery commit{count_in(every, "rows"), {}};
    if (const Setting* seconds = every.find("seconds")) {
      commit.seconds = parse_float(seconds->text);
      if (*commit.seconds <= 0) refuse(seconds->place, mistake("\"seconds\" must be above 0"));
    }
    if (!commit) refuse(given->place, mistake("\"commit\" needs \"rows\" or \"seconds\""));
    spec_.commit = commit;
  }

  void read_state() {
    const Setting given = read_group(job_.root.find("state"), state_options);
    for (const Setting& entry : given.items) {
      if (entry.text.empty()) refuse(entry.place, mistake(quote(entry.key) + " can't be empty"));
    }
    if (const Setting* path = given.find("path")) spec_.state.path = path->text;
    if (const Setting* name = given.find("name")) spec_.state.name = name->text;
  }

  void find(Usage& usage, std::initializer_list<Role> roles) {
    const std::string name = find_component(usage, roles, job_, catalog_, substitution_);
    // Whoever writes plugin/component has chosen.
    if (usage.entry && name == usage.info.name) warn_of_hiding(*usage.entry);
  }

  void warn_of_hiding(const Catalog::Entry& used) {
    for (const auto& other : catalog_.entries()) {
      if (other.hidden_by != &used) continue;
      std::string warning = other.hiding_warning();
      if (std::ranges::find(spec_.warnings, warning) == spec_.warnings.end())
        spec_.warnings.push_back(std::move(warning));
    }
  }

  void read_steps() {
    const auto written = list_at("steps");
    const Setting* list = job_.root.find("steps");
    if (written.empty() && (!list || list->form == Form::Array)) {
      problems_.add(mistake("the job has no steps"), (list ? list : &job_.root)->place);
    }
    if (written.size() > max_steps)
      refuse(list->place, mistake(fmt::format("a job may have {} steps at most", max_steps)));
    std::vector<bool> found;
    for (const auto& setting : written) {
      StepSpec& step = spec_.steps.emplace_back();
      step.written = setting;
      const bool is_found = problems_.attempt(
          setting.place, {}, [&] { find(step, {Role::Source, Role::Transform, Role::Destination}); });
      found.push_back(is_found);
    }
    name_steps();
    const bool roles_known =
        std::ranges::none_of(spec_.steps, [](auto& step) { return step.info.name.empty(); });
    if (roles_known) spec_.upstream_first = wire(spec_.steps, substitution_, problems_, spec_.warnings);
    mark_templates(spec_.steps);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i]) read_step(spec_.steps[i]);
    }
  }

  void name_steps() {
    std::set<std::string> taken;
    for (auto& step : spec_.steps) {
      const Setting* id = step.written.find("id");
      if (!id) continue;
      problems_.attempt(id->place, {}, [&] {
        step.id = read_option(substitution_.apply(*id), {"id", "text"}).text;
        if (step.id.empty()) throw mistake("an id can't be empty");
        if (taken.contains(step.id)) throw mistake("two steps have the id " + quote(step.id));
        taken.insert(step.id);
      });
    }
    for (auto& step : spec_.steps) {
      for (int n = 1; step.id.empty(); ++n) {
        const std::string id = n == 1 ? step.info.name : fmt::format("{}_{}", step.info.name, n);
        if (!taken.contains(id)) step.id = id;
        taken.insert(id);
      }
      step.subject = "step " + quote(step.id);
    }
  }

  void read_step(StepSpec& step) {
    const auto attempt = [&](auto body) { problems_.attempt_in(step, step.written.place, body); };
    attempt([&] { step.options = read_usage_options(step, substitution_); });
    attempt([&] { read_storage(step, catalog_, substitution_, secrets_); });
    attempt([&] { check_table_options(step, spec_.warnings); });
    attempt([&] {
      const Setting host = read_group(step.written.find("host"), host_options);
      step.concurrency = count_in(host, "concurrency");
      step.chunk_rows = count_in(host, "chunk_rows", std::uint64_t{1} << 20);
    });
    if (step.info.role != Role::Destination) return;
    attempt([&] {
      const Setting batch = read_group(step.written.find("batch"), batch_options);
      step.batch = {count_in(batch, "max_size"), count_in(batch, "max_rows")};
    });
  }

  std::vector<Usage> read_actions(std::string_view key, std::map<std::string, std::string> extra) {
    const Substitution substitution(spec_.params, secrets_, std::move(extra));
    std::vector<Usage> actions;
    for (const auto& setting : list_at(key)) {
      Usage& action = actions.emplace_back();
      action.written = setting;
      const bool is_found = problems_.attempt(setting.place, {}, [&] { find(action, {Role::Action}); });
      if (!is_found) continue;
      action.subject = fmt::format("action {} of {}", quote(action.info.name), quote(key));
      problems_.attempt(setting.place, action.subject,
                        [&] { action.options = read_usage_options(action, substitution); });
    }
    return actions;
  }

  const Job::Contents& job_;
  const Catalog& catalog_;
  Secrets& secrets_;
  JobSpec spec_;
  Substitution substitution_;
  Problems& problems_;
};

}  // namespace

JobSpec read_job(const Job& job, const Catalog& catalog, const std::map<std::string, Setting>& params,
                 Secrets& secrets) {
  Problems problems;
  JobSpec spec = read_job(job, catalog, params, secrets, problems);
  problems.throw_if_any();
  return spec;
}

JobSpec read_job(const Job& job, const Catalog& catalog, const std::map<std::string, Setting>& params,
                 Secrets& secrets, Problems& problems) {
  return JobReader(job.contents(), catalog, secrets, problems).read(params);
}

void add_step_counts(std::map<std::string, std::string>& names, const std::string& id, std::uint64_t rows_in,
                     std::uint64_t rows_out, std::uint64_t rows_rejected) {
  names["steps." + id + ".rows_in"] = std::to_string(rows_in);
  names["steps." + id + ".rows_out"] = std::to_string(rows_out);
  names["steps." + id + ".rows_rejected"] = std::to_string(rows_rejected);
}

}  // namespace weir::core
