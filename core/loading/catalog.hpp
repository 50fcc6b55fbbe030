// Every component in the plugin directories.
#pragma once

#include "loading/probe.hpp"

namespace weir::core {

class Catalog {
 public:
  struct Entry {
    const PluginFile* file;
    const ComponentInfo* info;

    /// plugin/component.
    std::string full_name() const { return file->info.name + "/" + info->name; }
    /// Loads the library, if this process hasn't yet.
    const weir_component& load() const;
  };

  /// Looks in `first`, then in the usual directories.
  explicit Catalog(const std::vector<std::filesystem::path>& first);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  /// Both are in order of precedence.
  const std::vector<PluginFile>& files() const { return files_; }
  const std::vector<Entry>& entries() const { return entries_; }

  /// By `component` or `plugin/component`. Throws a mistake that names the nearest.
  const Entry& find(Role role, std::string_view name) const;

  /// The entry of the same name that comes before this one, or null.
  const Entry* hider_of(const Entry& entry) const;

 private:
  std::vector<PluginFile> files_;
  std::vector<Entry> entries_;
};

std::string hiding_warning(const Catalog::Entry& hider, const Catalog::Entry& hidden);

}  // namespace weir::core
