// A job that was built step by step, as a job file has it.
#include <weir/host.hpp>
#include <weir/inspect.hpp>

#include "files/url.hpp"
#include "job/contents.hpp"
#include "job/json_reader.hpp"
#include "job/options.hpp"
#include "job/spec.hpp"
#include "loading/catalog.hpp"

namespace weir {
namespace {

/// In a job file, ${ starts a parameter.
Setting with_marks_escaped(Setting value) {
  for (Setting& item : value.items) item = with_marks_escaped(std::move(item));
  if (value.form == Setting::Form::Word) value.form = Setting::Form::String;
  const bool is_literal = value.form == Setting::Form::String && value.place.line == 0;
  for (auto at = value.text.find("${"); is_literal && at != std::string::npos;
       at = value.text.find("${", at + 3))
    value.text.insert(at, "$");
  return value;
}

Setting without_places(Setting value) {
  value.place = {};
  for (Setting& item : value.items) item = without_places(std::move(item));
  return value;
}

bool has_word(const Setting& value) {
  return value.form == Setting::Form::Word || std::ranges::any_of(value.items, has_word);
}

/// Gives each word the form of its option. What fits none stays text, for the job's check to refuse.
void settle_words(Setting& given, std::span<const OptionInfo> options) {
  for (Setting& entry : given.items) {
    const auto option = std::ranges::find(options, entry.key, &OptionInfo::name);
    if (option == options.end() || !has_word(entry)) continue;
    Setting value = core::read_option(entry, *option);
    if (option->type == "json") value = without_places(core::read_json(value.text));
    if (option->type == "paths" && value.items.size() == 1) value = Setting(value.items.front().text);
    value.key = entry.key;
    entry = std::move(value);
  }
}

void settle_step(Setting& step, const core::Catalog& catalog) {
  for (const Role role : {Role::Source, Role::Transform, Role::Destination, Role::Action}) {
    const auto named = std::ranges::find(step.items, name_of(role), &Setting::key);
    if (named == step.items.end()) continue;
    if (named->form == Setting::Form::Number)
      throw mistake("a step that is written in C++ has no place in a job file");
    std::rotate(step.items.begin(), named, named + 1);
    settle_words(step, catalog.find(role, step.items.front().text).info->options);
  }
  if (step.find("batch")) settle_words(step["batch"], core::batch_options);
  if (step.find("host")) settle_words(step["host"], core::host_options);
  const Setting* path = step.find("path");
  const std::string scheme = path ? core::scheme_of(path->text) : "";
  if (step.find("storage") && !scheme.empty())
    settle_words(step["storage"], catalog.file_system_for(scheme).info->options);
}

}  // namespace

Setting job_file_of(const Host& host, const Job& job) {
  Setting root = job.contents().root;
  try {
    for (const char* list : {"before", "steps", "after", "on_error"}) {
      if (!root.find(list)) continue;
      for (Setting& step : root[list].items) settle_step(step, host.catalog());
    }
  } catch (const core::Problems& problems) {
    throw Error(problems.all.front().error);
  }
  return with_marks_escaped(std::move(root));
}

}  // namespace weir
