#include "inspecting/outline.hpp"

#include "planning/attempt.hpp"

namespace weir::core {
namespace {

bool has_substitution(const Setting& value) {
  return value.text.find("${") != std::string::npos || std::ranges::any_of(value.items, has_substitution);
}

/// Each parameter that is required, or whose default needs the environment, stands for itself.
std::map<std::string, Setting> with_stand_ins(std::map<std::string, Setting> given, const Job& job) {
  const Setting* declared = job.contents().root.find("params");
  if (!declared || declared->form != Setting::Form::Object) return given;
  for (const auto& param : declared->items) {
    if (param.form == Setting::Form::Null || has_substitution(param)) given.try_emplace(param.key, param.key);
  }
  return given;
}

/// Whether `place` is that of a value that depends on a parameter, outside the keys that shape the picture.
bool awaits_value(const Setting& value, Place place) {
  for (const std::string_view key : {"id", "from", "with", "source", "transform", "destination"}) {
    if (value.key == key) return false;
  }
  if (value.place.line == place.line && value.place.column == place.column && value.items.empty())
    return has_substitution(value);
  return std::ranges::any_of(value.items, [&](const Setting& item) { return awaits_value(item, place); });
}

}  // namespace

Outline outline(const Catalog& catalog, const Job& job, const Context& context) {
  Session session(context);
  Outline result;
  attempt(result.report, session, job, [&] {
    Problems problems;
    const JobSpec spec =
        read_job(job, catalog, with_stand_ins(context.params, job), session.secrets, problems);
    std::erase_if(problems.all,
                  [&](const Problem& problem) { return awaits_value(job.contents().root, problem.place); });
    problems.throw_if_any();
    for (const auto& step : spec.steps)
      result.steps.push_back({session.secrets.mask(step.id), step.info.role, step.info.name, step.links});
  });
  return result;
}

}  // namespace weir::core
