// Every component in the plugin directories.
#pragma once

#include "loading/probe.hpp"

namespace weir::core {

class Catalog {
 public:
  using Entry = FoundComponent;

  /// Looks in `first`, then in the usual directories.
  explicit Catalog(const std::vector<std::filesystem::path>& first);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  const std::vector<std::filesystem::path>& first_folders() const { return first_; }

  /// Both are in order of precedence.
  const std::vector<PluginFile>& files() const { return files_; }
  const std::vector<Entry>& entries() const { return entries_; }

  /// By `component` or `plugin/component`. Throws a mistake that names the nearest.
  const Entry& find(Role role, std::string_view name) const;

  /// Throws a mistake if none takes the scheme.
  const Entry& file_system_for(const std::string& scheme) const;
  /// The file system that reads archives of that name, compressed or not; or null.
  const Entry* archive_for(std::string_view name) const;

 private:
  std::vector<std::filesystem::path> first_;
  std::vector<PluginFile> files_;
  std::vector<Entry> entries_;
  std::vector<const Entry*> file_systems_;
};

/// Loads its library, if this process hasn't yet.
const weir_component& load_component(const Catalog::Entry& entry);

}  // namespace weir::core
