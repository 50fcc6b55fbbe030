#include "job/storage.hpp"

#include <fmt/core.h>

#include <weir/options.hpp>
#include "files/url.hpp"
#include "job/options.hpp"
#include "job/usage.hpp"
#include "loading/plugin_info.hpp"

namespace weir::core {
namespace {

std::span<Setting> paths_of(Usage& step) {
  Setting& path = step.options["path"];
  return path.form == Setting::Form::Array ? std::span(path.items) : std::span(&path, 1);
}

void add_secrets(const Setting& value, Secrets& secrets) {
  secrets.add(value.text);
  for (const Setting& item : value.items) add_secrets(item, secrets);
}

/// Reads `storage` as the options of one file system.
void read_for(const std::string& scheme, const ComponentInfo& file_system, Usage& step,
              const Substitution& substitution, Secrets& secrets) {
  const Setting options = read_options(*step.options.find("storage"), file_system.options);
  for (const Setting& option : options.items) {
    if (!file_system.option(option.key)->is(WEIR_OPTION_SECRET)) continue;
    step.storage.secret_options.insert(option.key);
    add_secrets(option, secrets);
    // This masks each ${...} in it by itself, too.
    if (const Setting* written = step.written.find("storage")->find(option.key))
      substitution.apply(*written, Substitution::Mode::Secret);
  }
  step.storage.options[scheme] = options;
}

/// URLs that differ only in their secret parts are told apart by a number in the user's place.
void name_plainly(const std::vector<Setting*>& urls, Storage& storage) {
  std::map<std::string, std::set<std::string>> by_name;
  for (const Setting* url : urls) by_name[plain_url(url->text)].insert(url->text);
  for (Setting* url : urls) {
    std::string name = plain_url(url->text);
    const std::set<std::string>& alike = by_name.at(name);
    if (alike.size() > 1) {
      const auto number = std::distance(alike.begin(), alike.find(url->text)) + 1;
      name.insert(name.find("://") + 3, fmt::format("{:0{}}@", number, std::to_string(alike.size()).size()));
    }
    if (name != url->text) storage.urls[name] = url->text;
    url->text = name;
  }
}

}  // namespace

void read_storage(Usage& step, const Catalog& catalog, const Substitution& substitution, Secrets& secrets) {
  if (!step.info.is(WEIR_FILES) || !step.has_options() || !step.options.find("path")) return;
  const bool has_storage = is_hosts_option(step.info, "storage") && step.options.find("storage");
  std::vector<Setting*> with_queries;
  for (Setting& path : paths_of(step)) {
    const std::string scheme = scheme_of(path.text);
    if (scheme.empty()) continue;
    const ComponentInfo& file_system =
        *for_option("path", [&] { return catalog.file_system_for(scheme).info; });
    if (!can_list(file_system)) {
      secrets.add_signatures_in(path.text);
      with_queries.push_back(&path);
    }
    if (has_storage && !step.storage.options.contains(scheme))
      read_for(scheme, file_system, step, substitution, secrets);
  }
  name_plainly(with_queries, step.storage);
  if (has_storage && step.storage.options.empty()) {
    throw mistake(R"("storage" is for a path that is a URL, and this one is not)").in_option("storage");
  }
}

}  // namespace weir::core
