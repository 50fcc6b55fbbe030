#include <fmt/core.h>

#include "messages/wording.hpp"
#include "run.hpp"
#include "running/turns.hpp"
#include "sharding/inputs.hpp"
#include "sharding/no_secrets.hpp"
#include "sharding/rules.hpp"
#include "sharding/sharding.hpp"

namespace weir::core {
namespace {

class Planning final : public Run {
 public:
  Planning(const Catalog& catalog, const Job& job, const Context& context, const PlanRequest& request)
      : Run(catalog, job, context), request_(request) {}

 private:
  void validate() override {
    PlanFolder::check_unused(request_.folder);
    Run::validate();
    describe();
    Problems problems;
    check_steps(job_, *plan_, problems);
    check_no_secrets(job_, spec_, manifest_.params, problems);
    problems.throw_if_any();
  }

  void work() override {
    perform(spec_.before, {});
    InputSurvey survey(request_.shards);
    plan_->bind([&](Node& source) { survey.open(source); });
    manifest_.columns_checksum = columns_checksum(*plan_);
    session_.check_stop();

    const PlanFolder folder(request_.folder, manifest_, job_);
    std::size_t busy = 0;
    folder.create([&] { busy = survey.write(folder, sources_in_order(*plan_)); });
    report_file_.reset();  // The report is the commit's to write.
    if (busy == request_.shards) return;
    session_.log(
        Level::Note,
        fmt::format("the input can be cut for only {} of the {}; the others are empty, and must still be run",
                    busy, count_of(request_.shards, "shard")));
  }

  void describe() {
    const Context& context = session_.context;
    manifest_ = {.id = random_name() + random_name(),
                 .shards = request_.shards,
                 .directory = fs::current_path().string(),
                 .job_name = job_.contents().name,
                 .job_checksum = checksum(job_.contents().text),
                 .plugins = plugins_of(spec_),
                 .threads = context.threads,
                 .report = context.report,
                 .rejects = context.rejects,
                 .max_rejects = context.max_rejects};
    for (const auto& [name, value] : context.params) manifest_.params[name] = value.text;
    for (const auto& each : request_.plugin_dirs)
      manifest_.plugin_dirs.push_back(fs::absolute(each).string());
    if (const std::string json = manifest_.to_json(); utf8_prefix(json) < json.size())
      throw mistake(
          "a plan needs the current directory, the parameters and the names on its command line in UTF-8");
  }

  const PlanRequest& request_;
  Manifest manifest_;
};

}  // namespace

Report make_plan(const Catalog& catalog, const Job& job, const Context& context, const PlanRequest& request) {
  return Planning(catalog, job, context, request).run();
}

}  // namespace weir::core
