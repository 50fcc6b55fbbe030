#include "loading/library.hpp"

#include <boost/dll/library_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <list>
#include <mutex>
#include <weir/error.hpp>

namespace weir::core {
namespace {

constexpr const char* entry_name = "weir_plugin_entry";

/// Boost.DLL wraps the system's reason in its own words.
std::string reason_in(std::string_view message) {
  constexpr std::string_view lead = "dlerror: ";
  const std::size_t begin = message.find(lead);
  if (begin == std::string_view::npos) return std::string(message);
  message.remove_prefix(begin + lead.size());
  return std::string(message.substr(0, message.rfind("): ")));
}

boost::dll::shared_library open_library(const std::filesystem::path& file) {
  namespace mode = boost::dll::load_mode;
  try {
    // Bound lazily, a missing symbol would end the process in the middle of a run.
    return boost::dll::shared_library(
        std::filesystem::absolute(file),
        mode::rtld_now | mode::rtld_local | mode::load_with_altered_search_path);
  } catch (const std::system_error& error) {
    throw failure("it can't be loaded: " + reason_in(error.what()));
  }
}

}  // namespace

const weir_plugin& load_plugin(const std::filesystem::path& file) {
  static std::mutex mutex;
  static auto& loaded = *std::make_unique<std::list<boost::dll::shared_library>>().release();
  const std::scoped_lock lock(mutex);
  auto library = open_library(file);
  if (!library.has(entry_name))
    throw failure(std::string("it is no weir plugin: it doesn't export ") + entry_name);
  auto& entry = library.get<weir_plugin_entry_function>(entry_name);
  if (std::ranges::find(loaded, library) == loaded.end()) loaded.push_back(std::move(library));
  const weir_plugin* plugin = entry();
  if (!plugin) throw failure("it failed to describe itself");
  return *plugin;
}

std::vector<std::string> exported_names(const std::filesystem::path& file) {
  return boost::dll::library_info(file).symbols();
}

}  // namespace weir::core
