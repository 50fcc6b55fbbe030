#include <weir/component.hpp>

#include "job/contents.hpp"
#include "job/json_reader.hpp"
#include "job/yaml_reader.hpp"
#include "loading/plugin_info.hpp"
#include "messages/problem.hpp"

namespace weir {

Job::Job() : contents_(std::make_unique<Contents>()) {}
Job::Job(const Job& other) : contents_(std::make_unique<Contents>(other.contents())) {}
Job::~Job() = default;

Job& Job::operator=(const Job& other) {
  if (this != &other) *contents_ = other.contents();
  return *this;
}

Job Job::parse(std::string json, std::string name) {
  Job job;
  Contents& contents = *job.contents_;
  contents.name = std::move(name);
  contents.text = std::move(json);
  contents.is_all_in_text = true;
  if (contents.text.starts_with("\xEF\xBB\xBF")) contents.text.erase(0, 3);
  try {
    contents.root =
        core::is_yaml_name(contents.name) ? core::read_yaml(contents.text) : core::read_json(contents.text);
  } catch (const core::Problems& problems) {
    contents.syntax_error = {problems.all.front().error.message, problems.all.front().place};
  }
  return job;
}

const std::string& Job::name() const { return contents_->name; }

Job& Job::param(std::string_view name, Setting default_value) {
  contents_->is_all_in_text = false;
  contents_->root["params"].set(name, std::move(default_value));
  return *this;
}

Job& Job::commit(Settings every) {
  contents_->is_all_in_text = false;
  contents_->root.set("commit", Setting::map(every));
  return *this;
}

Job& Job::state(Settings where) {
  contents_->is_all_in_text = false;
  contents_->root.set("state", Setting::map(where));
  return *this;
}

Job& Job::add(std::string_view list, std::string_view kind, Setting component, Setting options) {
  contents_->is_all_in_text = false;
  options.set(kind, std::move(component));
  Setting& entries = contents_->root[list];
  entries.form = Setting::Form::Array;
  entries.items.push_back(std::move(options));
  return *this;
}

Job& Job::add_own(std::string_view list, OwnComponent component, Settings options) {
  const std::string_view kind = core::role_names.at(component->raw().kind);
  const Setting index(contents_->components.size());
  contents_->components.push_back(std::move(component));
  return add(list, kind, index, Setting::map(options));
}

}  // namespace weir
