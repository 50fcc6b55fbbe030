#include "endpoint.hpp"

#include <fmt/format.h>

#include <weir/error.hpp>

#include "files/codec.hpp"

namespace weir::app {
namespace {

namespace fs = std::filesystem;
using core::Role;

std::string scheme_of(const std::string& location) {
  const std::size_t end = location.find_first_of(":/");
  return end != std::string::npos && location.compare(end, 3, "://") == 0 ? location.substr(0, end) : "";
}

const core::Catalog::Entry& component_for(const std::string& location, Role role,
                                          const core::Catalog& catalog, const std::string& flag) {
  const std::string scheme = scheme_of(location);
  const std::string_view name = core::without_compression_extension(location);
  const core::Catalog::Entry* best = nullptr;
  std::size_t longest = 0;
  std::vector<std::string> known;
  for (const auto& entry : catalog.entries()) {
    if (entry.info->role != role) continue;
    for (const auto& mark : scheme.empty() ? entry.info->extensions : entry.info->schemes) {
      const std::string_view ending = name.substr(name.size() - std::min(name.size(), mark.size()));
      if (mark.size() > longest && equal_ignoring_case(scheme.empty() ? ending : scheme, mark)) {
        best = &entry;
        longest = mark.size();
      }
      known.push_back(mark);
    }
  }
  if (best) return *best;
  const std::string remedy =
      fmt::format("name the {} with --{} NAME; `weir plugins` lists them", name_of(role), flag);
  const std::string mark = scheme.empty() ? fs::path(name).extension().string() : scheme;
  if (mark.empty())
    throw mistake(fmt::format("{} has no extension that tells its format", quote(location)))
        .with_hint(remedy);
  throw mistake(fmt::format("no {} takes the {} {}", name_of(role), scheme.empty() ? "extension" : "scheme",
                            quote(mark)))
      .with_hint(suggest(mark, known) + "\n" + remedy);
}

Endpoint endpoint_at(const std::string& location, Role role, const core::Catalog& catalog,
                     const Arguments& arguments) {
  const bool is_source = role == Role::Source;
  const std::string flag = is_source ? "from" : "to";
  const auto named = arguments.text(flag);
  const auto& entry = named ? catalog.find(role, *named) : component_for(location, role, catalog, flag);
  Endpoint end{named.value_or(catalog.hider_of(entry) ? entry.full_name() : entry.info->name), entry.info,
               Setting::map()};
  const bool takes_url =
      entry.info->option("url") && (!scheme_of(location).empty() || !entry.info->option("path"));
  if (takes_url || entry.info->option("path") || location != "-")
    end.options.set(takes_url ? "url" : "path", location);
  for (auto& [key, value] : arguments.pairs(is_source ? "input" : "output"))
    set_dotted(end.options, *entry.info, key, std::move(value));
  return end;
}

}  // namespace

void set_dotted(Setting& options, const core::ComponentInfo& info, std::string_view key, std::string value) {
  const core::OptionInfo* option = info.option(key.substr(0, key.find('.')));
  std::string_view type = option ? std::string_view(option->type) : "map<";
  Setting* map = &options;
  for (std::size_t dot = 0; type.starts_with("map<") && (dot = key.find('.')) != std::string_view::npos;
       type.remove_prefix(4)) {
    map = &(*map)[key.substr(0, dot)];
    key.remove_prefix(dot + 1);
  }
  map->set(key, Setting::word(std::move(value)));
}

Endpoint source_at(const std::string& location, const core::Catalog& catalog, const Arguments& arguments) {
  return endpoint_at(location, Role::Source, catalog, arguments);
}

Endpoint destination_at(const std::string& location, const core::Catalog& catalog,
                        const Arguments& arguments) {
  return endpoint_at(location, Role::Destination, catalog, arguments);
}

std::string table_name_for(const Endpoint& source) {
  if (const Setting* table = source.options.find("table")) return table->text;
  const Setting* location = source.options.find("path");
  if (!location || location->text == "-") return {};
  fs::path path = fs::path(core::without_compression_extension(location->text)).replace_extension();
  if (std::error_code missing; fs::exists(location->text, missing)) return path.filename().string();
  // Of a glob, the last fixed part: orders-*.csv and orders/*.csv are both "orders".
  for (; path.has_relative_path(); path = path.parent_path()) {
    std::string name = path.filename().string();
    name.erase(std::min(name.find_first_of("*?["), name.size()));
    name.erase(name.find_last_not_of("-_. ") + 1);
    if (!name.empty()) return name;
  }
  return {};
}

}  // namespace weir::app
