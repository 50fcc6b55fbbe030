#include "tables/record_writer.hpp"

#include <weir/builder.hpp>
#include <weir/take.hpp>

#include "json/json_value.hpp"

namespace weir::tables {

std::vector<RecordWriter::Counts> RecordWriter::write_group(RecordGroup& group) {
  group_ = &group;
  counts_.assign(parts_.writers.size(), {});
  Builder sound(Kind::Int);
  for (std::size_t record = 0; record < group.keys.size(); ++record) {
    if (!group.faults.contains(record)) sound.append<Int>(static_cast<std::int64_t>(record));
  }
  if (sound.size() == 0) return counts_;
  // A record is refused right after the attempt that had it alone.
  const Refuse refuse = [&](std::size_t /*row*/, const Error& /*why*/) {
    group.faults.emplace(records_.front(), refusal_->fault);
  };
  write(sound.finish(), refuse);
  end_batch(refuse);
  return counts_;
}

void RecordWriter::close(bool is_last) {
  for (auto& deleter : parts_.deleters) deleter.rows.prepare();
  for (const auto& writer : parts_.writers) {
    if (is_last) writer->finish();
    writer->prepare();
  }
}

void RecordWriter::send(const Column& records) {
  for (const std::int64_t record : records.values<Int>())
    records_.push_back(static_cast<std::size_t>(record));
}

RecordWriter::Outcome RecordWriter::end_attempt() {
  refusal_.reset();
  std::vector<Counts> counts(counts_.size());
  database_.set_savepoint();
  const Result result = write_records(counts);
  database_.end_savepoint(/*takes_back=*/result != Result::Done);

  if (result == Result::Refused) return {.refusal = refusal_->fault.why, .suspect = refusal_->record};
  if (result == Result::Mixed) return {.refusal = bug("the records must be written apart")};
  for (std::size_t table = 0; table < counts.size(); ++table) {
    if (result == Result::Done) counts_[table].changes += counts[table].changes;
    counts_[table].skipped += counts[table].skipped;
  }
  return {.stored = records_.size()};
}

RecordWriter::Result RecordWriter::write_records(std::vector<Counts>& counts) {
  delete_children(counts);
  if (!refusal_) write_table(0, counts.front());
  if (refusal_) return Result::Refused;

  const Changes& root = counts.front().changes;
  const std::uint64_t stored = root.inserted + root.updated;
  if (parts_.root_decides && stored < records_.size()) {
    if (stored + root.deleted == 0) return Result::Idle;
    return root.deleted >= records_.size() ? Result::Done : Result::Mixed;
  }
  for (std::size_t table = 1; table < counts.size() && !refusal_; ++table) write_table(table, counts[table]);
  return refusal_ ? Result::Refused : Result::Done;
}

void RecordWriter::delete_children(std::vector<Counts>& counts) {
  if (parts_.deleters.empty()) return;
  const Chunk of_records = keys();
  for (auto& deleter : parts_.deleters) {
    const auto refuse = [&](std::size_t record, const Error& why) {
      if (refusal_) return;
      const Error kept =
          bad_row("its old rows in the table " + quote(deleter.name) + " can't be deleted: " + why.message);
      refusal_ = {record, {0, group_->shares.front().starts[records_[record]], kept}};
    };
    const std::uint64_t deleted = deleter.rows.delete_rows_of(of_records, refuse);
    if (deleter.table) counts[*deleter.table].changes.deleted = deleted;
    if (refusal_) return;
  }
}

void RecordWriter::write_table(std::size_t table, Counts& counts) {
  const RecordGroup::Share& share = group_->shares[table];
  std::vector<std::uint32_t> rows;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < records_.size(); ++i) {
    const Range own = share.rows_of(records_[i]);
    for (std::size_t row = own.begin; row < own.end; ++row) rows.push_back(static_cast<std::uint32_t>(row));
    owners.resize(rows.size(), i);
  }
  if (rows.empty()) return;
  const Refuse refuse = [&](std::size_t row, const Error& why) {
    if (!refusal_) refusal_ = {owners[row], {table, rows[row], why}};
  };
  Writer& writer = *parts_.writers[table];
  writer.write(take(share.rows, rows), refuse);
  writer.end_batch(refuse);
  counts.changes += writer.take_changes();
  counts.skipped = writer.take_skipped();
}

Chunk RecordWriter::keys() const {
  std::vector<Builder> columns;
  for (const Field& field : parts_.key) columns.emplace_back(field.type);
  for (const std::size_t record : records_) {
    std::string_view lines = group_->keys[record];
    for (Builder& column : columns) {
      const std::size_t end = lines.find('\n');
      const std::optional<Error> misfit = append_json(column, lines.substr(0, end));
      if (misfit) throw bug("a record's key can't be read back: " + misfit->message);
      lines.remove_prefix(end + 1);
    }
  }
  Chunk keys{records_.size(), {}};
  for (Builder& column : columns) keys.columns.push_back(column.finish());
  return keys;
}

}  // namespace weir::tables
