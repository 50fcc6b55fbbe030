#include <future>
#include <weir/take.hpp>

#include <fmt/core.h>
#include "arrow_rules.hpp"
#include "dying.hpp"
#include "subject.hpp"

namespace weir::verifying {
namespace {

/// The output of the calls for one chunk or one batch.
struct Refusals : Growable<weir_destination_output> {
  explicit Refusals(Subject& subject_) : Growable(subject_.conditions), subject(subject_) {
    reject = [](const weir_destination_output* table, std::size_t row, const weir_problem* problem) {
      auto& self = *const_cast<Refusals*>(static_cast<const Refusals*>(table));
      if (row < self.open.begin)
        breach("it rejected a row of an earlier `write`, but `rejects_late` is not set");
      check_refusal(row, self.open.end, self.next, problem);
      self.rows.push_back(row);
      return self.subject.answer(self.was_told, 1);
    };
  }

  Subject& subject;
  Range open;  // The rows that may be rejected now.
  std::vector<std::size_t> rows;
  std::size_t next = 0;
  bool was_told = false;
};

/// What is left to write of a chunk.
struct Encoded {
  Chunk rows;
  std::vector<std::size_t> origins;  // In the trial's input.
  std::vector<std::size_t> bad_rows;
  std::vector<std::string> lines;
};

class DestinationRun {
 public:
  explicit DestinationRun(Subject& subject)
      : subject_(subject), table_(subject.table<weir_destination>()), input_(subject.trial.input) {}

  void run() {
    bind();
    if (subject_.conditions.only_binds) return;
    bool is_open = false;
    try {
      std::uint64_t overhead = 0;
      subject_.call("open", [&](void* self, weir_error* error) {
        is_open = true;
        return table_.open ? table_.open(self, &overhead, error) : WEIR_OK;
      });
      subject_.mark_opened();
      write_and_commit();
    } catch (...) {
      if (is_open) subject_.tell("abort", table_.abort);
      throw;
    }
  }

 private:
  void bind() {
    const auto schema = export_schema(input_.schema);
    Growable<weir_destination_request> request(subject_.conditions);
    request.input = schema.get();
    if (!subject_.conditions.state_name.empty()) describe_load(request);
    subject_.call("bind", table_.bind, &request);
    rejects_late_ = request.rejects_late != 0;
    if (!request.encoded.release) return;
    const InCall in_call("bind");
    if (!table_.encode) breach("it declared encoded columns, but has no `encode`");
    encoded_ = valid_schema(request.encoded);
    release_moved(request.encoded);
    subject_.outcome.encodes = true;
  }

  void describe_load(weir_destination_request& request) {
    weir_target target{.size = sizeof target};
    subject_.call("describe", subject_.extension<weir_destination_state>()->describe, &target);
    load_id_ = fmt::format("{:x}", std::hash<std::string>()(subject_.conditions.state_name));
    request.load_id = load_id_.c_str();
  }

  void write_and_commit() {
    for (const Range rows : subject_.chunks(encoded_.has_value())) {
      if (!load_id_.empty() && rows.begin > 0) commit();
      // Its result is never written, as that of work that ran ahead.
      std::future<Encoded> spare;
      if (subject_.conditions.is_parallel)
        spare = std::async(std::launch::async, [&] { return encode(rows); });
      const Encoded encoded = encode(rows);
      auto& lines = subject_.outcome.results["its encoded rows"];
      lines.insert(lines.end(), encoded.lines.begin(), encoded.lines.end());
      for (const std::size_t row : encoded.bad_rows) note_bad_row(row);
      if (encoded.rows.rows > 0) write_batch(encoded);
    }
    subject_.call("finish", table_.finish);
    if (!load_id_.empty()) subject_.call("complete", subject_.extension<weir_destination_state>()->complete);
    commit();
    // So that it can be killed before it is destroyed.
    if (subject_.conditions.dies) die();
  }

  void store_next_revision() {
    const std::uint64_t revision = subject_.outcome.commits.size();
    const weir_state_entry entry{detail::to_c("key"), detail::to_c("value")};
    const weir_state_change change{
        sizeof change, subject_.conditions.state_name.c_str(), revision, revision + 1, 0, &entry, 1};
    std::uint32_t is_stored = 0;
    subject_.call("store", subject_.extension<weir_destination_state>()->store, &change, &is_stored);
    if (is_stored == 0) throw failure("`store` refused a change");
  }

  void commit() {
    if (!load_id_.empty()) store_next_revision();
    subject_.call("prepare", table_.prepare);
    subject_.call("commit", [&](void* self, weir_error* error) {
      subject_.outcome.began_commit = true;
      return table_.commit ? table_.commit(self, error) : WEIR_OK;
    });
    subject_.files.commit();
    subject_.outcome.commits.push_back(subject_.calls());
  }

  Encoded encode(Range rows) {
    Chunk all = input_.rows.slice(rows.begin, rows.size());
    Refusals refused(subject_);
    refused.open = {0, rows.size()};
    std::vector<std::uint64_t> costs(rows.size() + 1);
    std::vector<std::string> lines;
    if (encoded_) {
      Owned<ArrowArray> array;
      subject_.call("encode", table_.encode, subject_.lend(input_.rows, rows).get(), array.get(),
                    costs.data(), &refused);
      const InCall in_call("encode");
      all = subject_.receiver.keep(*array, *encoded_, lines);
      if (all.rows != rows.size()) breach("it encoded another count of rows than it was given");
    }
    Encoded result;
    std::vector<std::uint32_t> kept;
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      if (std::ranges::binary_search(refused.rows, row)) {
        result.bad_rows.push_back(rows.begin + row);
        continue;
      }
      result.origins.push_back(rows.begin + row);
      kept.push_back(row);
      if (encoded_) result.lines.push_back(lines[row] + " at a cost of " + std::to_string(costs[row]));
    }
    result.rows = refused.rows.empty() ? all : take(all, kept);
    return result;
  }

  /// In two pieces.
  void write_batch(const Encoded& encoded) {
    Refusals refused(subject_);
    const std::size_t count = encoded.rows.rows;
    for (const Range piece : {Range{0, count / 2}, Range{count / 2, count}}) {
      refused.open = {rejects_late_ ? 0 : piece.begin, piece.end};
      if (piece.size() > 0)
        subject_.call("write", table_.write, subject_.lend(encoded.rows, piece).get(), &refused);
    }
    refused.open.begin = rejects_late_ ? 0 : count;
    subject_.call("end_batch", table_.end_batch, &refused);
    for (const std::size_t row : refused.rows) note_bad_row(encoded.origins[row]);
    subject_.outcome.rows += count - refused.rows.size();
  }

  void note_bad_row(std::size_t row) {
    subject_.outcome.bad_rows.push_back(row);
    subject_.outcome.results["its bad rows"].push_back(row_text(input_.schema, input_.rows, row));
  }

  Subject& subject_;
  const weir_destination table_;
  const Table& input_;
  std::optional<Schema> encoded_;
  std::string load_id_;  // Empty unless it stores a state.
  bool rejects_late_ = false;
};

}  // namespace

void drive_destination(Subject& subject) { DestinationRun(subject).run(); }

}  // namespace weir::verifying
