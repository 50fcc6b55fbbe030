#include "tables/source.hpp"

#include <weir/take.hpp>
#include "tables/readers.hpp"

namespace weir::tables {

class TableSource::RowsSplit final : public Split {
 public:
  RowsSplit(const TableSource& source, RawRows rows, std::uint64_t first_record)
      : source_(source), rows_(std::move(rows)), first_record_(first_record) {}

  void read(SourceOutput& out) override {
    auto [chunk, faults] = source_.decode(rows_);
    std::size_t rejected = 0;
    for (const auto& [row, fault] : faults) {
      const Error why = Error(fault.why).in_file(source_.file_, first_record_ + row);
      out.reject(row - rejected, Unit::Record, why, source_.show(rows_, row));
      ++rejected;
    }
    rows_ = {};
    const std::vector<std::uint32_t> good = faults.good_rows(chunk.rows);
    if (good.empty()) return;
    std::vector<std::uint64_t> records(good.begin(), good.end());
    for (auto& record : records) record += first_record_;
    out.emit(faults.empty() ? chunk : take(chunk, good), source_.file_, Unit::Record, records);
  }

 private:
  const TableSource& source_;
  RawRows rows_;
  std::uint64_t first_record_;
};

RawRows TableSource::next_rows() {
  while (true) {
    if (kept_.empty() && early_failure_) std::rethrow_exception(early_failure_);
    RawRows rows = kept_.empty() ? fetch() : take_kept();
    if (!cursor_) return rows;
    if (rows.size() == 0) {
      cursor_->sieve().finish(services_);
      return rows;
    }
    cursor_->sieve().sift(rows);
    if (rows.size() > 0) return rows;
    services_.stop_if_cancelled();
  }
}

std::unique_ptr<Split> TableSource::next_split() {
  RawRows rows = next_rows();
  if (rows.size() == 0) {
    leave_snapshot();
    return nullptr;
  }
  const std::uint64_t first_record = next_record_;
  next_record_ += rows.size();
  return std::make_unique<RowsSplit>(*this, std::move(rows), first_record);
}

void TableSource::keep(const RawRows& rows) {
  if (rows.size() == 0) return;
  if (!spool_) spool_ = std::make_shared<RowSpool>(services_);
  const std::string_view starts(reinterpret_cast<const char*>(rows.starts.data()),
                                rows.size() * sizeof(std::size_t));
  const std::uint64_t offset = spool_->append(starts);
  spool_->append(rows.bytes.view());
  kept_.push_back({offset, rows.size(), rows.bytes.size()});
}

void TableSource::keep_the_rest() {
  for (RawRows rows = fetch(); rows.size() > 0; rows = fetch()) keep(rows);
  leave_snapshot();
}

void TableSource::give_way_to_writers(const std::string& database, std::function<void()> let_go) {
  Readers::of_run(services_).add(database, [this, let_go = std::move(let_go)] {
    try {
      if (!early_failure_) keep_the_rest();
    } catch (const Error&) {
      // The destination is the caller, and must not be blamed.
      early_failure_ = std::current_exception();
      let_go();
    }
  });
}

Snapshot* TableSource::join_snapshot(const std::string& place, const Options& options, SourceSetup& setup) {
  snapshot_ = Snapshot::of(place, options, services_);
  if (!snapshot_) return nullptr;
  setup.facts = snapshot_->join(options.get<std::string>("table"));
  spool_ = snapshot_->spool();
  return snapshot_.get();
}

void TableSource::leave_snapshot() {
  if (snapshot_) snapshot_->leave();
  snapshot_.reset();
}

RawRows TableSource::take_kept() {
  const Kept kept = kept_.front();
  kept_.pop_front();
  RawRows rows{Buffer(kept.bytes), std::vector<std::size_t>(kept.rows)};
  const std::size_t starts_size = kept.rows * sizeof(std::size_t);
  spool_->read_at(kept.offset, reinterpret_cast<char*>(rows.starts.data()), starts_size);
  spool_->read_at(kept.offset + starts_size, rows.bytes.data(), kept.bytes);
  return rows;
}

}  // namespace weir::tables
