#include "sharding/manifest.hpp"

#include <fmt/core.h>

#include <charconv>

#include "job/json_reader.hpp"
#include "messages/problem.hpp"

namespace weir::core {
namespace {

using Form = Setting::Form;
using TextsByName = std::map<std::string, std::string>;

constexpr std::string_view same_build =
    "every machine needs the build that made the plan; else make a new plan";

Error damaged(std::string_view key) { return failure("the plan is damaged, at " + quote(key)); }

const Setting& entry(const Setting& root, std::string_view key, Form form) {
  const Setting* found = root.find(key);
  if (!found || found->form != form) throw damaged(key);
  return *found;
}

template <class Number>
Number number(const Setting& root, std::string_view key) {
  const std::string& text = entry(root, key, Form::Number).text;
  Number value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) throw damaged(key);
  return value;
}

TextsByName texts(const Setting& root, std::string_view key) {
  TextsByName all;
  for (const auto& item : entry(root, key, Form::Object).items) all[item.key] = item.text;
  return all;
}

Setting setting_of(const TextsByName& all) {
  Setting map = Setting::map();
  for (const auto& [name, text] : all) map.set(name, text);
  return map;
}

Setting read_root(std::string_view json) {
  try {
    return read_json(json);
  } catch (const Problems& problems) {
    throw failure("the plan is damaged: " + problems.all.front().error.message);
  }
}

void check_version(const std::string& plugin, const std::string& planned, const std::string& here) {
  if (planned == here) return;
  throw failure(fmt::format("the plan was made with version {} of the plugin {}, and this is version {}",
                            quote(planned), quote(plugin), quote(here)))
      .with_hint(same_build);
}

}  // namespace

Manifest Manifest::parse(std::string_view json) {
  const Setting root = read_root(json);
  if (const auto format = number<std::uint64_t>(root, "format"); format > plan_format) {
    throw failure(fmt::format("the plan is from a newer weir: it has format {}, and this one knows {}",
                              format, plan_format))
        .with_hint(same_build);
  }
  const auto text = [&](std::string_view key) { return entry(root, key, Form::String).text; };
  Manifest plan{.format = number<std::uint64_t>(root, "format"),
                .id = text("id"),
                .shards = number<std::size_t>(root, "shards"),
                .directory = text("directory"),
                .job_name = text("job_name"),
                .job_checksum = number<std::uint32_t>(root, "job_checksum"),
                .columns_checksum = number<std::uint32_t>(root, "columns_checksum"),
                .params = texts(root, "params"),
                .plugins = texts(root, "plugins"),
                .threads = number<unsigned>(root, "threads"),
                .report = text("report"),
                .rejects = text("rejects")};
  for (const auto& item : entry(root, "plugin_dirs", Form::Array).items)
    plan.plugin_dirs.push_back(item.text);
  if (root.find("max_rejects")) plan.max_rejects = number<std::uint64_t>(root, "max_rejects");
  if (root.find("max_rejects_percent"))
    plan.max_rejects_percent = number<double>(root, "max_rejects_percent");
  if (root.find("min_rows")) plan.min_rows = number<std::uint64_t>(root, "min_rows");
  if (plan.shards == 0 || plan.shards > max_shards) throw damaged("shards");
  return plan;
}

std::string Manifest::to_json() const {
  Setting root = Setting::map({{"format", plan_format},
                               {"id", id},
                               {"shards", shards},
                               {"directory", directory},
                               {"job_name", job_name},
                               {"job_checksum", job_checksum},
                               {"columns_checksum", columns_checksum},
                               {"params", setting_of(params)},
                               {"plugins", setting_of(plugins)},
                               {"plugin_dirs", Setting::list({plugin_dirs.begin(), plugin_dirs.end()})},
                               {"threads", threads},
                               {"report", report},
                               {"rejects", rejects}});
  if (max_rejects) root.set("max_rejects", *max_rejects);
  if (max_rejects_percent) root.set("max_rejects_percent", *max_rejects_percent);
  if (min_rows > 0) root.set("min_rows", min_rows);
  std::string json;
  for (const auto& item : root.items)
    json += fmt::format("{}\n  \"{}\": {}", json.empty() ? "{" : ",", item.key, item.to_json());
  return json + "\n}\n";
}

Context Manifest::context(Context own) const {
  own.params.clear();
  for (const auto& [name, value] : params) own.params[name] = Setting::word(value);
  if (own.threads == 0) own.threads = threads;
  own.report = report;
  own.rejects = rejects;
  own.max_rejects = max_rejects;
  own.max_rejects_percent = max_rejects_percent;
  own.min_rows = min_rows;
  return own;
}

void Manifest::check_plugins(const Catalog& catalog) const {
  for (const auto& [name, version] : plugins) {
    const auto found =
        std::ranges::find(catalog.files(), name, [](const PluginFile& file) { return file.info.name; });
    if (found == catalog.files().end()) {
      throw failure(fmt::format("the plan needs the plugin {}, which is not here", quote(name)))
          .with_hint("`weir plugins` lists those that are");
    }
    check_version(name, version, found->info.version);
  }
}

void Manifest::check_plugins(const JobSpec& job) const {
  for (const auto& [name, version] : plugins_of(job)) {
    const auto planned = plugins.find(name);
    if (planned == plugins.end()) {
      throw failure(fmt::format("here the plugin {} hides one that the plan was made with", quote(name)))
          .with_hint(same_build);
    }
    check_version(name, planned->second, version);
  }
}

TextsByName plugins_of(const JobSpec& job) {
  TextsByName versions;
  for_each_usage(job, [&](const Usage& usage) {
    if (usage.entry) versions[usage.entry->file->info.name] = usage.entry->file->info.version;
  });
  return versions;
}

}  // namespace weir::core
