#include <fmt/core.h>
#include <weir/abi.h>

#include <boost/dll/library_info.hpp>

#include <weir/abi/file_system.h>
#include "answer.hpp"
#include "checks.hpp"
#include "choices.hpp"
#include "fitting.hpp"
#include "job/options.hpp"
#include "loading/library.hpp"

namespace weir::verifying {
namespace {

const weir_plugin& entry_of(const Request& request) {
  set_situation("the library was being loaded, and its weir_plugin_entry called");
  const weir_plugin& plugin = core::load_plugin(request.library);
  set_situation("");
  return plugin;
}

/// A struct that is too short is refused when the plugin is described.
void check_size(std::size_t found, std::size_t known, std::string_view name, std::string_view owner) {
  if (found > known)
    breach(fmt::format("the `size` of the {} of {} is {}, where that struct has {} bytes", name, quote(owner),
                       found, known));
}

void check_table_size(const weir_component& component) {
  constexpr std::array<std::size_t, 5> sizes{sizeof(weir_source), sizeof(weir_transform),
                                             sizeof(weir_destination), sizeof(weir_action),
                                             sizeof(weir_file_system)};
  check_size(*static_cast<const std::size_t*>(component.table), sizes.at(component.kind),
             fmt::format("weir_{}", core::role_names.at(component.kind)), component.name);
}

/// Skips unless some component takes the option, and can read its value.
void check_users_option(const std::vector<Component>& components, const Request& request,
                        const std::pair<std::string, std::string>& given) {
  const Request alone{.options = {given}};
  std::vector<std::string> known;
  std::string complaint;
  for (const auto& [raw, info] : components) {
    if (!request.only.empty() && info.name != request.only) continue;
    for (const auto& option : info.options) known.push_back(option.name);
    if (info.is(WEIR_FILES) && given.first == "path")
      complaint = "a file is given with --sample, not with -o path";
    for (const auto& entry : own_options(info, alone).items) {
      try {
        core::read_option(entry, *info.option(entry.key));
        return;
      } catch (const core::Problems& problems) {
        complaint = problems.what();
      }
    }
  }
  skip(complaint.empty() ? fmt::format("no component has the option {}; {}", quote(given.first),
                                       suggest(given.first, known))
                         : complaint);
}

}  // namespace

void check_exports(const Request& request) {
  entry_of(request);
  std::vector<std::string> others = boost::dll::library_info(request.library).symbols();
  std::erase(others, "weir_plugin_entry");
  if (others.empty()) return;
  conclude(Verdict::Warning, fmt::format("it exports {} and {} more, which may clash with another library's; "
                                         "build it with weir_add_plugin()",
                                         quote(others.front()), others.size() - 1));
}

void check_sizes(const Request& request) {
  const weir_plugin& plugin = entry_of(request);
  core::describe(plugin);
  check_size(plugin.size, sizeof plugin, "weir_plugin", plugin.name);
  for (const auto& [raw, info] : load_components(request.library)) {
    check_size(raw->size, sizeof *raw, "weir_component", info.name);
    check_table_size(*raw);
    for (const auto* option = raw->options; option && *option; ++option)
      check_size((*option)->size, sizeof **option, "weir_option", (*option)->name);
  }
}

void list_components(const Request& request) {
  const std::vector<Component> components = load_components(request.library);
  if (components.empty()) breach("it holds none");
  std::vector<std::string> names;
  std::string list;
  for (const auto& [raw, info] : components) {
    names.push_back(info.name);
    list += fmt::format("{} {} {} ", raw->kind, info.flags, info.name);
  }
  if (!request.only.empty() && std::ranges::find(names, request.only) == names.end())
    skip(fmt::format("it has no component {}; {}", quote(request.only), suggest(request.only, names)));
  for (const auto& given : request.options) check_users_option(components, request, given);
  conclude(Verdict::Passed, list);
}

}  // namespace weir::verifying
