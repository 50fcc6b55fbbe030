#include <weir/endpoint.hpp>

#include "api/format_choice.hpp"
#include "files/codec.hpp"
#include "files/url.hpp"
#include "job/options.hpp"
#include "loading/catalog.hpp"

namespace weir {
namespace {

Setting options_for(const std::string& location, const ComponentInfo& info) {
  const bool takes_path = info.option("path") != nullptr;
  const bool is_url = !core::scheme_of(location).empty();
  if (info.option("url") && (is_url || !takes_path)) return Setting::map({{"url", location}});
  // A component that takes no location is given as -. Any other is for the job's check to refuse.
  if (!takes_path && location == "-") return Setting::map();
  return Setting::map({{"path", location}});
}

Endpoint endpoint_at(const Host& host, Role role, const std::string& location,
                     const std::optional<std::string>& named) {
  try {
    const core::Catalog& catalog = host.catalog();
    const FoundComponent& found =
        named ? catalog.find(role, *named) : core::component_for(location, role, catalog);
    const std::string name = found.hidden_by ? found.full_name() : found.info->name;
    return {named.value_or(name), options_for(location, *found.info), found};
  } catch (const Error& error) {
    return {.report = Report::of(error)};
  }
}

}  // namespace

void Endpoint::set(std::string_view key, std::string value) {
  if (found.info) core::set_dotted(options, *found.info, key, std::move(value));
}

Endpoint source_at(const Host& host, const std::string& location, const std::optional<std::string>& named) {
  return endpoint_at(host, Role::Source, location, named);
}

Endpoint changes_at(const Host& host, const std::string& location) {
  Endpoint plain = source_at(host, location);
  if (!plain.report.ok()) return plain;
  Endpoint changes = source_at(host, location, plain.component + "_changes");
  if (changes.report.ok()) return changes;
  return {.report = Report::of(mistake("the source " + quote(plain.component) + " can't give changes")
                                   .with_hint("a \"cursor\" or \"incremental\" reads only what is new"))};
}

Endpoint destination_at(const Host& host, const std::string& location,
                        const std::optional<std::string>& named) {
  return endpoint_at(host, Role::Destination, location, named);
}

std::string table_name_for(const Endpoint& source) {
  if (const Setting* table = source.options.find("table")) return table->text;
  const Setting* location = source.options.find("path");
  if (!location || location->text == "-") return {};
  const bool is_web = core::scheme_of(location->text).starts_with("http");
  const std::string name_or_glob = is_web ? core::plain_url(location->text) : location->text;
  namespace fs = std::filesystem;
  if (std::error_code missing; fs::is_directory(location->text, missing)) {
    return (fs::absolute(location->text) / "").lexically_normal().parent_path().stem().string();
  }
  fs::path path = fs::path(core::without_compression_extension(name_or_glob)).replace_extension();
  const bool is_zipped_file = core::has_extension(name_or_glob, ".zip") && path.has_extension();
  if (is_zipped_file) path.replace_extension();
  if (std::error_code missing; fs::exists(location->text, missing)) return path.filename().string();
  // Of a glob, the last fixed part: orders-*.csv and orders/*.csv are both "orders".
  for (; path.has_relative_path(); path = path.parent_path()) {
    std::string name = path.filename().string();
    if (core::has_extension(name, ".zip")) name = path.stem().string();
    name.erase(std::min(name.find_first_of("*?["), name.size()));
    name.erase(name.find_last_not_of("-_. ") + 1);
    if (!name.empty()) return name;
  }
  return {};
}

}  // namespace weir
