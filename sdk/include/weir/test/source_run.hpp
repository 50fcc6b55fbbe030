// Takes a source through the calls of abi/source.h.
#pragma once

#include <weir/abi/source.h>

#include <weir/need.hpp>
#include <weir/test/instance.hpp>

namespace weir::test::detail {

class SourceRun : weir_source_output {
 public:
  explicit SourceRun(Instance& instance)
      : weir_source_output{sizeof(weir_source_output), take_chunk, take_reject},
        instance_(instance),
        source_(instance.table<weir_source>()) {}

  void run() {
    open();
    std::vector<std::uint8_t> needs;
    weir::detail::write_needs(needs_of(schema_, Use::Used), needs);
    instance_.run(source_.start, needs.data());
    const auto free_split = [this](void* split) {
      if (source_.free_split) source_.free_split(instance_.self, split);
    };
    for (;;) {
      void* next = nullptr;
      instance_.run(source_.next_split, &next);
      if (!next) break;
      const std::unique_ptr<void, decltype(free_split)> split(next, free_split);
      instance_.run(source_.read, split.get(), static_cast<const weir_source_output*>(this));
    }
    instance_.run(source_.committed, instance_.outcome.table.rows.size() + instance_.outcome.rejects.size());
  }

 private:
  void open() {
    auto& inputs = instance_.inputs;
    const std::string only = instance_.option("path", "");
    for (const auto& [name, bytes] : instance_.scene.files) {
      if (instance_.has(WEIR_FILES) && (only.empty() || only == name))
        inputs.push_back({name.c_str(), name == "-" ? WEIR_UNKNOWN_SIZE : bytes.size(), 0});
    }
    if (instance_.has(WEIR_FILES) && inputs.empty())
      throw mistake("this source reads files, and has none").with_hint("give it one with file(name, bytes)");
    const weir_source_request request{sizeof request, inputs.data(), inputs.size(),
                                      [](const weir_source_request*, const char*, weir_text) {}};
    Owned<ArrowSchema> schema;
    instance_.run(source_.open, &request, schema.get());
    schema_ = import_schema(*schema);
    instance_.outcome.table.columns = columns_of(schema_);
  }

  static weir_status take_chunk(const weir_source_output* self, ArrowArray* chunk, const char* /*file*/,
                                std::uint32_t /*unit*/, const std::uint64_t* /*positions*/) {
    const auto& me = *static_cast<const SourceRun*>(self);
    return me.instance_.callback(
        [&] { add_rows(me.instance_.outcome.table, import_chunk(*chunk, me.schema_)); });
  }

  static weir_status take_reject(const weir_source_output* self, std::size_t /*row*/, std::uint32_t /*unit*/,
                                 const weir_problem* problem, weir_text /*text*/) {
    Instance& instance = static_cast<const SourceRun*>(self)->instance_;
    return instance.callback([&] { instance.reject(problem->line, *problem); });
  }

  Instance& instance_;
  const weir_source& source_;
  Schema schema_;
};

}  // namespace weir::test::detail
