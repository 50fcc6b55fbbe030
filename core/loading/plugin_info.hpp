// What a plugin says of itself, in a form that outlives the process that asked.
#pragma once

#include <weir/abi/plugin.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace weir::core {

enum class Role : std::uint8_t {
  Source = WEIR_SOURCE,
  Transform = WEIR_TRANSFORM,
  Destination = WEIR_DESTINATION,
  Action = WEIR_ACTION,
};

inline constexpr std::array<std::string_view, 4> role_names = {"source", "transform", "destination",
                                                               "action"};
inline std::string name_of(Role role) { return std::string(role_names[static_cast<std::size_t>(role)]); }

struct OptionInfo {
  std::string name;
  std::string type;  // As in weir_option; the host also has "paths", a list that no comma splits.
  std::string help;
  std::uint32_t flags = 0;
  std::optional<std::string> default_value;
  std::vector<std::string> choices;

  bool is(std::uint32_t flag) const { return (flags & flag) != 0; }
};

struct ComponentInfo {
  Role role = Role::Source;
  std::uint32_t flags = 0;
  std::string name;
  std::string help;
  std::string example;
  std::vector<OptionInfo> options;  // With those that the host adds.
  std::vector<std::string> extensions;
  std::vector<std::string> schemes;

  bool is(std::uint32_t flag) const { return (flags & flag) != 0; }
  const OptionInfo* option(std::string_view option_name) const;
  std::string_view summary() const { return std::string_view(help).substr(0, help.find('\n')); }
};

struct PluginInfo {
  std::string name;
  std::string version;
  std::vector<ComponentInfo> components;
};

/// These throw a failure that says how the description breaks the contract, or is too new.
ComponentInfo describe(const weir_component& component);
PluginInfo describe(const weir_plugin& plugin);

}  // namespace weir::core
