// A plugin under test, and one use of one of its components.
#pragma once

#include <weir/test/destination_run.hpp>
#include <weir/test/source_run.hpp>
#include <weir/test/transform_run.hpp>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace weir::test {

/// Each of the functions that run it makes an instance of its own, on the calling thread, and throws the
/// Error that would have failed the job. Bad rows fail nothing, as with --rejects.
class Step {
 public:
  Step(const weir_plugin& plugin, std::string component, Entries options)
      : plugin_(&plugin), component_(std::move(component)) {
    scene_.options = std::move(options);
  }

  /// A file that the host's file service has, in memory. A source reads all of them, or the one that its
  /// `path` names; "-" is a pipe. A destination writes to its `path`, or to "out".
  Step& file(const std::string& name, std::string bytes) {
    scene_.files[name] = std::move(bytes);
    return *this;
  }
  /// A side input.
  Step& with(std::string name, Table table) {
    scene_.sides.emplace_back(std::move(name), std::move(table));
    return *this;
  }
  Step& param(std::string name, Value value) {
    scene_.params.emplace_back(std::move(name), std::move(value));
    return *this;
  }
  /// The default is 2.
  Step& chunk_rows(std::uint32_t rows) {
    scene_.chunk_rows = std::max(rows, 1U);
    return *this;
  }
  Step& batch_rows(std::uint64_t rows) {
    scene_.batch_rows = rows;
    return *this;
  }
  Step& batch_size(std::uint64_t bytes) {
    scene_.batch_size = bytes;
    return *this;
  }
  /// What a source that remembers saved in an earlier run.
  Step& state(std::string saved) {
    scene_.state = std::move(saved);
    return *this;
  }
  /// As in a job with `commit`.
  Step& saves_midway() {
    scene_.saves_midway = true;
    return *this;
  }

  /// Reads a source to its end.
  Outcome read() const {
    return run(WEIR_SOURCE, [](detail::Instance& instance) { detail::SourceRun(instance).run(); });
  }
  Outcome transform(const Table& input) const {
    return run(WEIR_TRANSFORM,
               [&](detail::Instance& instance) { detail::TransformRun(instance).run(input); });
  }
  /// Writes to a destination, prepares and commits.
  Outcome write(const Table& input) const { return load(input, detail::DestinationRun::Ending::Commit); }
  /// Writes and prepares, and then aborts, as when another destination fails.
  Outcome write_and_abort(const Table& input) const {
    return load(input, detail::DestinationRun::Ending::Abort);
  }
  /// Runs an action.
  Outcome act() const {
    return run(WEIR_ACTION,
               [](detail::Instance& instance) { instance.run(instance.table<weir_action>().run); });
  }

 private:
  friend class Mounted;

  Outcome load(const Table& input, detail::DestinationRun::Ending ending) const {
    return run(WEIR_DESTINATION,
               [&](detail::Instance& instance) { detail::DestinationRun(instance).run(input, ending); });
  }

  template <class Body>
  Outcome run(std::uint32_t kind, Body body) const {
    detail::Instance instance(find(kind), scene_);
    body(instance);
    return instance.outcome;
  }

  const weir_component& find(std::uint32_t kind) const {
    constexpr std::array kinds = {"source ", "transform ", "destination ", "action ", "file system "};
    std::vector<std::string> known;
    for (const auto* component = plugin_->components; *component; ++component) {
      if ((*component)->kind != kind) continue;
      if ((*component)->name == component_) return **component;
      known.emplace_back((*component)->name);
    }
    throw mistake("the plugin has no " + (kinds.at(kind) + quote(component_)))
        .with_hint(suggest(component_, known));
  }

  const weir_plugin* plugin_;
  std::string component_;
  detail::Scene scene_;
};

/// A plugin's library, loaded as weir loads it, and like that never unloaded.
class Plugin {
 public:
  explicit Plugin(const std::string& file) {
#ifdef _WIN32
    const HMODULE library = LoadLibraryA(file.c_str());
    if (!library) throw failure("it can't be loaded: error " + std::to_string(GetLastError())).in_file(file);
    void* entry = reinterpret_cast<void*>(GetProcAddress(library, "weir_plugin_entry"));
#else
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library) throw failure(dlerror());
    void* entry = dlsym(library, "weir_plugin_entry");
#endif
    if (!entry) throw failure("it doesn't export weir_plugin_entry").in_file(file);
    plugin_ = reinterpret_cast<weir_plugin_entry_function*>(entry)();
    if (!plugin_) throw failure("it failed to describe itself").in_file(file);
  }

  /// An option of the type `json` is given as text.
  Step step(std::string component, Entries options = {}) const {
    return {*plugin_, std::move(component), std::move(options)};
  }

 private:
  const weir_plugin* plugin_;
};

}  // namespace weir::test
