// Reading what a plugin says of itself, into a form that outlives the process that asked.
#pragma once

#include <array>
#include <weir/plugins.hpp>

namespace weir::core {

inline constexpr std::array<std::string_view, 5> role_names = {"source", "transform", "destination", "action",
                                                               "file_system"};

/// These throw a failure that says how the description breaks the contract, or is too new.
ComponentInfo describe(const weir_component& component);
PluginInfo describe(const weir_plugin& plugin);

/// Whether the component has the option because the host has added it, and handles it.
bool is_hosts_option(const ComponentInfo& component, std::string_view name);

/// Whether a file system has folders to list.
bool can_list(const ComponentInfo& file_system);

/// The option that names one of many tables, or null.
const OptionInfo* table_option_of(const ComponentInfo& component);

}  // namespace weir::core
