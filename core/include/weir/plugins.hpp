// The plugins that a host has found, and what they say of themselves. Asking about them loads none.
#pragma once

#include <weir/abi/plugin.h>

#include <filesystem>
#include <weir/setting.hpp>

namespace weir {

class Host;

enum class Role : std::uint8_t {
  Source = WEIR_SOURCE,
  Transform = WEIR_TRANSFORM,
  Destination = WEIR_DESTINATION,
  Action = WEIR_ACTION,
  FileSystem = WEIR_FILE_SYSTEM,
};

/// As a job spells it: "source".
WEIR_CORE_API std::string name_of(Role role);

struct OptionInfo {
  std::string name;
  /// As in weir_option. The host also has "paths", a list that no comma splits, and "object".
  std::string type;
  std::string help;
  std::uint32_t flags = 0;  // WEIR_OPTION_REQUIRED and its like.
  std::optional<std::string> default_value;
  std::vector<std::string> choices;

  bool is(std::uint32_t flag) const { return (flags & flag) != 0; }
  /// `help`, then its choices, and its default or that it is required. `mark` goes around each value.
  WEIR_CORE_API std::string full_help(std::string_view mark = "\"") const;
};

struct ComponentInfo {
  Role role = Role::Source;
  std::uint32_t flags = 0;  // WEIR_EFFECTS and its like.
  std::string name;
  std::string help;
  std::string example;              // Its options, as JSON.
  std::vector<OptionInfo> options;  // With those that the host adds.
  std::vector<std::string> extensions;
  std::vector<std::string> schemes;

  bool is(std::uint32_t flag) const { return (flags & flag) != 0; }
  /// Null if it has none of that name.
  WEIR_CORE_API const OptionInfo* option(std::string_view option_name) const;
  std::string_view summary() const { return std::string_view(help).substr(0, help.find('\n')); }
};

struct PluginInfo {
  std::string name;
  std::string version;
  std::vector<ComponentInfo> components;
};

/// A library in a plugin directory.
struct PluginFile {
  std::filesystem::path path;
  PluginInfo info;
  std::string broken;  // Why it can't be used; empty if it can.
};

/// A component, and where it is. What it points to lasts as long as the host that found it.
struct FoundComponent {
  const PluginFile* file = nullptr;
  const ComponentInfo* info = nullptr;
  /// The first of the same role and name, which a job gets by that name. Null if this is the first.
  const FoundComponent* hidden_by = nullptr;

  /// plugin/component, by which a job can name even a hidden one.
  std::string full_name() const { return file->info.name + "/" + info->name; }
  /// What to tell the user of a hidden one. Empty for any other.
  WEIR_CORE_API std::string hiding_warning() const;
};

/// Both are in order of precedence, and last as long as the host.
WEIR_CORE_API const std::vector<PluginFile>& found_plugins(const Host& host);
WEIR_CORE_API const std::vector<FoundComponent>& found_components(const Host& host);

/// A JSON Schema, in draft 7, of the job files that this host can run.
WEIR_CORE_API Setting job_schema(const Host& host);

/// The folder that holds this copy of weir, with its own plugins in lib/weir/plugins. It is absolute. Throws
/// an Error where the system doesn't tell.
WEIR_CORE_API std::filesystem::path install_prefix();

}  // namespace weir
