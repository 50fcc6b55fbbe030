// An instance of a component, and the host that the test kit plays for it.
#pragma once

#include <weir/abi/source.h>

#include <mutex>
#include <weir/arrow.hpp>
#include <weir/detail/extension.hpp>
#include <weir/detail/host_base.hpp>
#include <weir/test/cells.hpp>
#include <weir/test/memory_file.hpp>
#include <weir/test/outcome.hpp>
#include <weir/test/settings.hpp>

// weir_add_plugin_test() links weir's library, where there is one, for what abi/values.h lends.
#ifdef WEIR_TEST_HAS_CORE
extern "C" const void* weir_lent_table(const char* name);
#endif

namespace weir::test::detail {

using weir::detail::call;
using weir::detail::from_c;
using weir::detail::guard;

class Instance : weir::detail::HostBase {
 public:
  Instance(const weir_component& component, const Scene& scene_)
      : scene(scene_),
        component_(component),
        options_(options_for(component, scene.options)),
        params_(map(scene.params)) {
    host_settings().params = params_.get();
    host_settings().chunk_rows = scene.chunk_rows;
    call(component.create, &component, c_host(), options_.get(), &self);
  }
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() override { component_.destroy(self); }

  template <class Functions>
  const Functions& table() const {
    return *static_cast<const Functions*>(component_.table);
  }
  /// The component's optional table of that type, or null.
  template <class Functions>
  const Functions* extension() const {
    return weir::detail::extension_of<Functions>(component_);
  }
  bool has(std::uint32_t flag) const { return (component_.flags & flag) != 0; }
  std::string option(std::string_view name, const char* absent) const {
    const Value* value = find_entry(scene.options, name);
    return value ? value->text : absent;
  }
  bool file_per_batch() const {
    return has(WEIR_FILES) && option("path", "").find(mark) != std::string::npos;
  }

  /// Calls one of the component's functions. Throws its failure, or one met in a callback().
  template <class Function, class... Arguments>
  weir_status run(Function function, Arguments... arguments) {
    if (!function) return WEIR_OK;
    weir::detail::Caught caught;
    const weir_status status = function(self, arguments..., &caught);
    if (broken_) std::rethrow_exception(std::exchange(broken_, nullptr));
    if (status == WEIR_CANCELLED)
      throw bug("the component answered WEIR_CANCELLED, and nobody had cancelled");
    return caught.check(status);
  }

  /// Runs the body of a function that the component calls, and that has no way to report a failure.
  template <class Body>
  weir_status callback(Body body) noexcept {
    try {
      body();
    } catch (...) {
      if (!broken_) broken_ = std::current_exception();
    }
    return broken_ ? WEIR_CANCELLED : WEIR_OK;
  }

  void reject(std::uint64_t position, const weir_problem& problem) {
    outcome.rejects.push_back({position, from_c(problem).message});
  }

  void publish_files() {
    for (const auto& [name, bytes] : staged_) outcome.files[name] = *bytes;
  }

  const Scene& scene;
  Outcome outcome;
  std::vector<weir_input> inputs;  // A source may keep these until it is destroyed.
  void* self = nullptr;

 private:
  static constexpr std::string_view mark = "{batch}";

  void log(std::uint32_t /*level*/, std::string_view message) override {
    const std::scoped_lock lock(mutex_);
    outcome.log.emplace_back(message);
  }

  void* share(const char* type, const char* identity, MakeResource make) override {
    const std::scoped_lock lock(mutex_);
    auto& shared = shared_[{type, identity}];
    if (!shared) {
      const weir_resource made = make();
      shared.reset(made.object, made.destroy);
    }
    return shared.get();
  }

  const void* host_extension([[maybe_unused]] std::string_view name) noexcept override {
#ifdef WEIR_TEST_HAS_CORE
    return weir_lent_table(std::string(name).c_str());
#else
    return nullptr;
#endif
  }

  weir_file* scratch_file() override { return MemoryFile::scratch(); }

  weir_file* open_file(const char* name) override {
    const std::string path = name;
    const auto file = scene.files.find(path);
    if (file == scene.files.end()) throw failure("the test gave no such file").in_file(path);
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    const bool has_mark = has(WEIR_TEXT) && file->second.starts_with(byte_order_mark);
    return MemoryFile::input(file->second.substr(has_mark ? byte_order_mark.size() : 0), path != "-");
  }

  weir_file* create_file(weir_file** existing) override {
    if (!has(WEIR_FILES)) throw bug("only a destination that says it uses files can create one");
    std::string path = option("path", "out");
    if (file_per_batch())
      path.replace(path.find(mark), mark.size(), padded(std::to_string(staged_.size() + 1), 5));
    const auto old = scene.files.find(path);
    const bool appends = option("mode", "") == "append" && old != scene.files.end() && !old->second.empty();
    if (appends && !has(WEIR_APPENDS)) throw mistake("this destination can't append").in_option("mode");
    *existing = appends ? MemoryFile::input(old->second, true) : nullptr;
    staged_[path] = std::make_shared<std::string>(appends ? old->second : "");
    return MemoryFile::output(staged_[path]);
  }

  const weir_component& component_;
  CValue options_;
  CValue params_;
  std::recursive_mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<void>> shared_;
  std::map<std::string, MemoryFile::Bytes> staged_;
  std::exception_ptr broken_;
};

/// Calls `take(chunk, first_row)` for each slice of a table, until that gives WEIR_ENOUGH.
template <class Take>
void for_each_chunk(const Table& table, std::size_t chunk_rows, Take take) {
  const Chunk whole = chunk_of(table, schema_of(table.columns));
  for (std::size_t first = 0; first < whole.rows; first += chunk_rows) {
    if (take(whole.slice(first, std::min(chunk_rows, whole.rows - first)), first) == WEIR_ENOUGH) return;
  }
}

}  // namespace weir::test::detail
