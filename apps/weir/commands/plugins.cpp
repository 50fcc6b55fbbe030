#include <fmt/core.h>

#include <weir/plugins.hpp>

#include "commands/commands.hpp"
#include "layout/text_layout.hpp"
#include "running.hpp"

namespace weir::app {
namespace {

using Entry = FoundComponent;

Setting words(const std::vector<std::string>& list) { return Setting::list({list.begin(), list.end()}); }

Setting component_json(const Entry& entry) {
  const ComponentInfo& info = *entry.info;
  std::vector<Setting> options;
  options.reserve(info.options.size());
  for (const auto& option : info.options) {
    options.push_back(
        Setting::map({{"name", option.name},
                      {"type", option.type},
                      {"help", option.help},
                      {"required", option.is(WEIR_OPTION_REQUIRED)},
                      {"default", option.default_value ? Setting(*option.default_value) : Setting()},
                      {"choices", words(option.choices)},
                      {"secret", option.is(WEIR_OPTION_SECRET)},
                      {"code", option.is(WEIR_OPTION_CODE)},
                      {"by_column", option.is(WEIR_OPTION_BY_COLUMN)}}));
  }
  return Setting::map({{"name", info.name},
                       {"kind", name_of(info.role)},
                       {"plugin", entry.file->info.name},
                       {"version", entry.file->info.version},
                       {"library", entry.file->path.string()},
                       {"hidden", entry.hidden_by != nullptr},
                       {"help", info.help},
                       {"options", Setting::list(std::move(options))},
                       {"extensions", words(info.extensions)},
                       {"schemes", words(info.schemes)},
                       {"effects", info.is(WEIR_EFFECTS)},
                       {"example", info.example}});
}

std::string listing_json(const std::vector<const Entry*>& entries, const Host& host) {
  Setting components = Setting::list({});
  for (const Entry* entry : entries) components.items.push_back(component_json(*entry));
  Setting broken = Setting::list({});
  for (const auto& file : found_plugins(host)) {
    if (!file.broken.empty())
      broken.items.push_back(Setting::map({{"library", file.path.string()}, {"reason", file.broken}}));
  }
  return Setting::map({{"components", components}, {"broken", broken}}).to_json() + "\n";
}

std::string plugin_listing(const Host& host) {
  std::string out;
  for (const auto& file : found_plugins(host)) {
    if (!out.empty()) out += '\n';
    if (!file.broken.empty()) {
      out += fmt::format("{}\n  can't be used: {}\n", file.path.string(), file.broken);
      continue;
    }
    std::vector<std::pair<std::string, std::string>> rows;
    for (const auto& info : file.info.components)
      rows.emplace_back(fmt::format("{:<11} {:<13}", name_of(info.role), info.name), info.summary());
    out += fmt::format("{} {}, {}\n{}", file.info.name, file.info.version, file.path.string(),
                       two_columns(rows));
  }
  return out;
}

std::string details(const Entry& entry) {
  const ComponentInfo& info = *entry.info;
  std::string out = fmt::format("{} {}, in {}\n\n{}", name_of(info.role), info.name,
                                entry.file->path.string(), wrapped(info.help, 0));
  std::vector<std::pair<std::string, std::string>> rows;
  for (const auto& option : info.options)
    rows.emplace_back(option.name + ": " + option.type, option.full_help());
  if (!rows.empty()) out += "\nOptions:\n" + two_columns(rows);
  if (!info.example.empty()) out += "\nExample:\n  " + info.example + "\n";
  return out;
}

std::vector<const Entry*> entries_named(const Host& host, const std::optional<std::string>& name) {
  std::vector<const Entry*> found;
  std::vector<std::string> known;
  for (const auto& entry : found_components(host)) {
    if (!name || entry.info->name == name || entry.full_name() == name) found.push_back(&entry);
    known.push_back(entry.info->name);
  }
  if (found.empty()) {
    for (const auto& entry : found_components(host)) {
      if (entry.file->info.name == name) found.push_back(&entry);
    }
  }
  if (name && found.empty())
    throw mistake("there is no component " + quote(*name)).with_hint(suggest(*name, known));
  return found;
}

int plugins(const Arguments& arguments) {
  const Host host(plugin_dirs(arguments));
  const auto name = arguments.operands().empty() ? std::nullopt : std::optional(arguments.operands()[0]);
  const auto entries = entries_named(host, name);
  if (arguments.has("json")) {
    print(listing_json(entries, host));
  } else if (!name) {
    print(plugin_listing(host));
  } else {
    for (const Entry* entry : entries) print((entry == entries.front() ? "" : "\n") + details(*entry));
  }
  for (const Entry* entry : entries) {
    if (entry->hidden_by) say_warning(entry->hiding_warning());
  }
  return 0;
}

}  // namespace

Command plugins_command() {
  return {"plugins",
          {"[COMPONENT]"},
          "Lists every component and its library.\nWith the name of a component, or of a plugin, shows the "
          "options and an example.",
          {{"json", "", "Prints JSON."}},
          {"weir plugins", "weir plugins csv"},
          plugins};
}

}  // namespace weir::app
