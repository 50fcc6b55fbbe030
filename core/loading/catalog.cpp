#include "loading/catalog.hpp"

#include <fmt/core.h>

#include <set>
#include <weir/error.hpp>

#include "files/codec.hpp"
#include "loading/library.hpp"
#include "platform/descriptor.hpp"
#include "platform/system.hpp"
#include "text/pieces.hpp"

namespace weir::core {
namespace {

std::vector<fs::path> libraries_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (fs::directory_iterator it(folder, unreadable), end; !unreadable && it != end;
       it.increment(unreadable)) {
    std::error_code dangling;
    if (comparable(it->path().extension()) == comparable(library_extension) && it->is_regular_file(dangling))
      files.push_back(it->path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

Catalog::Catalog(const std::vector<fs::path>& first) : first_(first) {
  const fs::path own = own_prefix() / "lib/weir";
  std::vector<fs::path> folders = first;
  constexpr char separator = fs::path::preferred_separator == '/' ? ':' : ';';  // As in PATH.
  for (const auto& folder : split_at(separator, environment("WEIR_PLUGIN_PATH").value_or(""))) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  if (const fs::path data = user_data_folder(); !data.empty()) folders.push_back(data / "plugins");
  folders.push_back(own / "plugins");

  std::set<fs::path> seen;
  for (const auto& folder : folders) {
    std::error_code missing;
    const fs::path real = fs::canonical(folder, missing);
    if (missing || seen.contains(real)) continue;
    seen.insert(real);
    for (const auto& file : libraries_in(real)) files_.push_back(probe(file, own / WEIR_PROBE_NAME));
  }
  for (const auto& file : files_) {
    for (const auto& component : file.info.components) entries_.push_back({&file, &component});
  }
  for (Entry& entry : entries_) {
    const auto namesake = std::ranges::find_if(entries_, [&](const Entry& other) {
      return other.info->role == entry.info->role && other.info->name == entry.info->name;
    });
    if (&*namesake != &entry) entry.hidden_by = &*namesake;
    if (entry.info->role == Role::FileSystem) file_systems_.push_back(&entry);
  }
}

const Catalog::Entry& Catalog::file_system_for(const std::string& scheme) const {
  std::vector<std::string> known;
  for (const Entry* entry : file_systems_) {
    for (const std::string& own : entry->info->schemes) {
      if (equal_ignoring_case(own, scheme)) return *entry;
      known.push_back(own);
    }
  }
  throw mistake("no file system takes the scheme " + quote(scheme)).with_hint(suggest(scheme, known));
}

const Catalog::Entry* Catalog::archive_for(std::string_view name) const {
  name = without_compression_extension(name);
  for (const Entry* entry : file_systems_) {
    for (const std::string& extension : entry->info->extensions) {
      if (has_extension(name, extension)) return entry;
    }
  }
  return nullptr;
}

const Catalog::Entry& Catalog::find(Role role, std::string_view name) const {
  const bool is_full = name.find('/') != std::string_view::npos;
  std::vector<std::string> known;
  std::string hints;
  for (const auto& entry : entries_) {
    std::string own_name = is_full ? entry.full_name() : entry.info->name;
    if (entry.info->role != role) {
      if (own_name == name) hints += fmt::format("there is one as {}\n", quote(name_of(entry.info->role)));
    } else if (own_name == name) {
      return entry;
    } else {
      known.push_back(std::move(own_name));
    }
  }
  const bool is_unheard_of = hints.empty() && !likely_meant(name, known);
  hints += suggest(name, known);
  if (is_unheard_of) hints += "\nif it is a plugin's, add that plugin's folder to WEIR_PLUGIN_PATH";
  for (const auto& file : files_) {
    if (!file.broken.empty())
      hints += fmt::format("\n{} was passed over: {}", file.path.string(), file.broken);
  }
  throw mistake(fmt::format("there is no {} {}", name_of(role), quote(name))).with_hint(hints);
}

const weir_component& load_component(const Catalog::Entry& entry) {
  const PluginFile* file = entry.file;
  const ComponentInfo* info = entry.info;
  try {
    const weir_plugin& plugin = load_plugin(file->path);
    const auto index = static_cast<std::size_t>(info - file->info.components.data());
    const PluginInfo loaded = describe(plugin);
    if (index >= loaded.components.size() || loaded.components[index].name != info->name ||
        loaded.components[index].role != info->role) {
      throw failure("it has changed since it was found");
    }
    return *plugin.components[index];
  } catch (Error& error) {
    throw std::move(error).in_file(file->path.string());
  }
}

}  // namespace weir::core
