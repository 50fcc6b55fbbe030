#include <future>
#include <thread>
#include <weir/builder.hpp>

#include "arrow_rules.hpp"
#include "subject.hpp"

namespace weir::verifying {
namespace {

constexpr std::size_t max_splits = 10'000;
constexpr std::size_t kept_rows = 256;

/// The output of one `read`.
class SplitOutput : public Growable<weir_source_output> {
 public:
  SplitOutput(Subject& subject, const Schema& schema)
      : Growable(subject.conditions), subject_(subject), schema_(schema) {
    emit = [](const weir_source_output* self, ArrowArray* chunk, const char* /*file*/, std::uint32_t unit,
              const std::uint64_t* positions) { return of(self, unit).take(chunk, positions); };
    reject = [](const weir_source_output* self, std::size_t row, std::uint32_t unit,
                const weir_problem* problem,
                weir_text text) { return of(self, unit).refuse(row, problem, text); };
  }

  std::vector<std::string> lines;
  std::vector<std::string> bad_records;
  std::vector<Chunk> chunks;

 private:
  static SplitOutput& of(const weir_source_output* table, std::uint32_t unit) {
    auto& self = *const_cast<SplitOutput*>(static_cast<const SplitOutput*>(table));
    if (std::this_thread::get_id() != self.thread_)
      breach("it used its output on another thread than that of `read`");
    if (unit != WEIR_UNIT_LINE && unit != WEIR_UNIT_RECORD) breach("it gave a position in no known unit");
    return self;
  }

  weir_status take(ArrowArray* array, const std::uint64_t* positions) {
    Chunk chunk = subject_.receiver.take(array, schema_, lines);
    const std::size_t rows = chunk.rows;
    if (last_bad_row_ > rows) breach("it placed a bad record beyond the end of the next chunk");
    last_bad_row_ = 0;
    if (positions && std::find(positions, positions + rows, 0) != positions + rows)
      breach("it gave a row the position 0, where lines and records count from 1");
    if (!subject_.conditions.leaves_chunks) chunks.push_back(std::move(chunk));
    return subject_.answer(was_told_, rows);
  }

  weir_status refuse(std::size_t row, const weir_problem* problem, weir_text text) {
    valid_problem(problem);
    if (row < last_bad_row_) breach("the places of its bad records fall");
    last_bad_row_ = row;
    bad_records.emplace_back(detail::from_c(text));
    return subject_.answer(was_told_, 1);
  }

  Subject& subject_;
  const Schema& schema_;
  const std::thread::id thread_ = std::this_thread::get_id();
  std::size_t last_bad_row_ = 0;
  bool was_told_ = false;
};

class SourceRun {
 public:
  explicit SourceRun(Subject& subject) : subject_(subject), table_(subject.table<weir_source>()) {}

  void run() {
    const weir_source_state* memory = subject_.conditions.state ? describe_memory() : nullptr;
    open();
    if (const auto& bounds = subject_.conditions.narrows_to)
      subject_.call("narrow", subject_.extension<weir_source_bounds>()->narrow,
                    subject_.lend(*bounds, {0, 2}).get());
    subject_.call("start", table_.start, needs_array(schema_, subject_.conditions).data());
    subject_.mark_opened();
    // Even one reader is not the thread that opened it.
    std::vector<std::future<void>> readers(subject_.conditions.is_parallel ? 2 : 1);
    for (auto& reader : readers) reader = std::async(std::launch::async, [this] { read_splits(); });
    for (auto& reader : readers) reader.wait();
    gather();
    for (auto& reader : readers) reader.get();
    const std::uint64_t records = subject_.outcome.rows + subject_.outcome.bad_rows.size();
    if (memory) save_states(*memory, records);
    subject_.call("committed", table_.committed, records);
  }

 private:
  /// Null if it remembers nothing.
  const weir_source_state* describe_memory() {
    const auto* memory = subject_.extension<weir_source_state>();
    weir_remembering said{.size = sizeof said};
    subject_.call("describe", memory->describe, &said);
    subject_.outcome.rereads = (said.traits & WEIR_REREADS) != 0;
    return said.identity ? memory : nullptr;
  }

  void save_states(const weir_source_state& memory, std::uint64_t records) {
    const auto save = [&](std::uint64_t at) {
      weir_text state{};
      subject_.call("save", memory.save, at, at == records ? 1U : 0U, &state);
      subject_.outcome.states[at] = detail::from_c(state);
    };
    constexpr std::uint64_t most_stops = 8;
    for (std::uint64_t least = 1; least < records;) {
      std::uint64_t stop = least;
      subject_.call("next_stop", memory.next_stop, least, &stop);
      if (stop < least) breach("its next stop lies before the place that it was asked about");
      if (stop >= records) break;
      subject_.call("reached", memory.reached, stop);
      save(stop);
      least = stop + 1 + records / most_stops;
    }
    save(records);
  }

  void open() {
    Growable<weir_source_request> request(subject_.conditions);
    request.pin = [](const weir_source_request* /*self*/, const char* /*option*/, weir_text /*value*/) {};
    request.inputs = subject_.inputs.data();
    request.input_count = subject_.inputs.size();
    if (const auto& state = subject_.conditions.state) {
      request.state = detail::to_c(*state);
      request.saves_midway = 1;
    }
    Owned<ArrowSchema> schema;
    subject_.call("open", table_.open, &request, schema.get());
    const InCall in_call("open");
    schema_ = valid_schema(*schema);
    release_moved(*schema);
  }

  void read_splits() {
    const auto free_split = [this](void* split) { subject_.tell("free_split", table_.free_split, split); };
    while (true) {
      std::unique_lock lock(mutex_);
      if (has_ended_ || outputs_.size() == max_splits) return;
      has_ended_ = true;  // Unless a split comes: it must not be asked again after a failure.
      void* split = nullptr;
      std::unique_ptr<void, decltype(free_split)> owned(nullptr, free_split);
      subject_.call("next_split", [&](void* self, weir_error* error) {
        const weir_status status = table_.next_split(self, &split, error);
        if (status == WEIR_OK) owned.reset(split);
        return status;
      });
      if (!split) return;
      has_ended_ = false;
      SplitOutput& output = outputs_.emplace_back(subject_, schema_);
      lock.unlock();
      subject_.call("read", table_.read, split, &output);
    }
  }

  void gather() {
    Outcome& outcome = subject_.outcome;
    auto& lines = outcome.results["its output"];
    auto& bad_records = outcome.results["its bad records"];
    std::vector<Builder> kept;
    for (const auto& field : schema_) kept.emplace_back(field.type);
    outcome.output.schema = schema_;
    for (const SplitOutput& output : outputs_) {
      lines.insert(lines.end(), output.lines.begin(), output.lines.end());
      bad_records.insert(bad_records.end(), output.bad_records.begin(), output.bad_records.end());
      for (const Chunk& chunk : output.chunks) {
        for (std::size_t row = 0; row < chunk.rows && outcome.output.rows.rows < kept_rows; ++row) {
          for (std::size_t i = 0; i < kept.size(); ++i) kept[i].append_from(chunk[i], row);
          ++outcome.output.rows.rows;
        }
      }
    }
    for (auto& builder : kept) outcome.output.rows.columns.push_back(builder.finish());
    outcome.rows = lines.size();
    outcome.bad_rows.resize(bad_records.size());
    outcome.splits = outputs_.size();
    outcome.widest_output = schema_.size();
  }

  Subject& subject_;
  const weir_source table_;
  Schema schema_;
  std::mutex mutex_;
  std::deque<SplitOutput> outputs_;
  bool has_ended_ = false;
};

}  // namespace

void drive_source(Subject& subject) { SourceRun(subject).run(); }

}  // namespace weir::verifying
