// Sources, a chunk at a time. row_source.hpp is the easier way.
#pragma once

#include <weir/abi/files.h>
#include <weir/abi/source.h>

#include <weir/arrow.hpp>
#include <weir/facts.hpp>
#include <weir/fields.hpp>
#include <weir/need.hpp>
#include <weir/services.hpp>
#include <weir/shards.hpp>
#include <weir/state.hpp>

namespace weir {

/// A file that the step's `path` matched.
struct InputFile {
  std::string path;
  std::optional<std::uint64_t> length;  // On disk. A pipe has none, and can be read only once.
  std::int64_t modified;                // As a TimestampTz.
  std::uint64_t first_line = 0;         // The host drops the records that start above it.
};

/// What a source's constructor is given, and where it declares its columns.
class SourceSetup {
 public:
  WEIR_APART SourceSetup(Services services, const weir_source_request& request,
                         const PlanOutput* plan = nullptr, const Share* share = nullptr)
      : services_(services),
        request_(&request),
        plan_(plan),
        share_(share),
        schema_(share ? share->schema : Schema()) {}

  Services services() const { return services_; }

  // For a source that says shards(); see shards.hpp. Both last only as long as this setup.
  /// Null but in `weir plan`.
  const PlanOutput* plan() const { return plan_; }
  /// Null but in `weir shard`.
  const Share* share() const { return share_; }

  // For a source that remembers; see state.hpp.
  /// What was saved with the last commit. It is empty where the source is to read from the start.
  std::string state() const { return std::string(detail::from_c(detail::sized_copy(*request_).state)); }
  /// Whether a state may be asked for before the input has ended.
  bool saves_midway() const { return detail::sized_copy(*request_).saves_midway != 0; }

  /// For a source that uses_files(): its files in order. Open each with services().open().
  WEIR_APART std::vector<InputFile> files() const {
    const std::uint64_t* const first_lines = detail::sized_copy(*request_).first_lines;
    std::vector<InputFile> files;
    for (const auto& input : std::span(request_->inputs, request_->input_count)) {
      files.push_back({input.path, std::nullopt, input.modified});
      if (input.length != WEIR_UNKNOWN_SIZE) files.back().length = input.length;
      if (first_lines) files.back().first_line = first_lines[files.size() - 1];
    }
    return files;
  }

  /// Records an option, spelt as on the command line, that would pin what the source found out for itself.
  void pin(const char* option, std::string_view value) const {
    request_->pin(request_, option, detail::to_c(value));
  }

  template <class T = Any>
  Output<T> add_column(std::string name, Type type = detail::type_of<T>()) {
    detail::check_handle<T>(type);
    schema_.push_back({std::move(name), std::move(type)});
    return {schema_.size() - 1};
  }
  void set_schema(Schema schema) { schema_ = std::move(schema); }
  const Schema& schema() const { return schema_; }

  /// For what the SDK's other headers pass on to the host.
  const weir_source_request& c_request() const { return *request_; }

  /// Its keys and the like, for a source that is one of many tables.
  TableFacts facts;

 private:
  Services services_;
  const weir_source_request* request_;
  const PlanOutput* plan_;
  const Share* share_;
  Schema schema_;
};

enum class Unit : std::uint8_t { Line = WEIR_UNIT_LINE, Record = WEIR_UNIT_RECORD };

/// Where a split's rows go. Both functions throw Stopped once no more are wanted.
class SourceOutput {
 public:
  /// With a `schema`, each chunk's types are checked against it.
  explicit SourceOutput(const weir_source_output& output, const Schema* schema = nullptr)
      : output_(&output), schema_(schema) {}

  /// `positions` has each row's line or record number, or is empty. `file` may be empty.
  WEIR_APART void emit(const Chunk& chunk, const std::string& file, Unit unit,
                       std::span<const std::uint64_t> positions) {
    if (!positions.empty() && positions.size() != chunk.rows)
      throw bug("a chunk needs a position for each row");
    if (schema_) detail::check_types(chunk, *schema_);
    auto array = export_chunk(chunk);
    detail::go_on(output_->emit(output_, array.get(), file.empty() ? nullptr : file.c_str(),
                                static_cast<std::uint32_t>(unit),
                                positions.empty() ? nullptr : positions.data()));
  }

  /// Reports a record that makes no row, and that follows `row` rows of the next chunk. `why.file` and
  /// `why.line` are its place, in `unit`; `text` is the record as it stands in the input.
  WEIR_APART void reject(std::size_t row, Unit unit, const Error& why, std::string_view text) {
    const weir_problem problem = detail::to_c(why);
    detail::go_on(
        output_->reject(output_, row, static_cast<std::uint32_t>(unit), &problem, detail::to_c(text)));
  }

 private:
  const weir_source_output* output_;
  const Schema* schema_;
};

/// A piece of a source's input. Several are read at once, each on some thread, while next_split() goes on.
class Split {
 public:
  virtual ~Split() = default;
  virtual void read(SourceOutput& out) = 0;
};

/// A class derived from this has `static Description describe()` and a constructor
/// `(const Options&, SourceSetup&)`, which opens the input and declares the columns.
class Source {
 public:
  virtual ~Source() = default;

  /// Called once, after every destination is constructed and before any is opened.
  virtual void start(const Needs& /*needs*/) {}

  /// The next piece of the input, or null at its end.
  virtual std::unique_ptr<Split> next_split() = 0;

  /// What came of the first `records` records is committed. This may run beside next_split() and
  /// Split::read().
  virtual void committed(std::uint64_t /*records*/) {}

  // For a source that remembers; see weir_source_state. These too may run beside the reading.
  /// The JSON from which a later run goes on after the first `records` records.
  virtual std::string save_state(std::uint64_t /*records*/, bool /*is_last*/) {
    throw bug("it says that it remembers, but saves no state");
  }
  /// The least count, not below `records`, that save_state() can be asked for midway; nothing if none is
  /// known yet.
  virtual std::optional<std::uint64_t> next_stop(std::uint64_t records) { return records; }
  /// No later call will name fewer than `records`.
  virtual void reached(std::uint64_t /*records*/) {}
};

}  // namespace weir
