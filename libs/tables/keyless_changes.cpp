#include "tables/keyless_changes.hpp"

#include <fmt/core.h>

#include <weir/builder.hpp>

#include "tables/names.hpp"
#include "text/pieces.hpp"

namespace weir::tables {
namespace {

/// The condition that a row of the table, `t`, equals one of `staged`.
std::string equals_staged(const Table& table, const Mapping& mapping, const std::string& staged) {
  TextList stored;
  TextList given;
  for (std::size_t i = 0; i < mapping.columns.size(); ++i) {
    const std::string name = sql_name(mapping.columns[i]);
    stored.push_back(table.compared("t." + name, mapping, i, Comparison::Change));
    given.push_back(table.compared("s." + name, mapping, i, Comparison::Change));
  }
  const Grammar grammar = table.grammar();
  const std::string& pattern = grammar.same_to_join.empty() ? grammar.same : grammar.same_to_join;
  const std::string same = fmt::format(fmt::runtime(pattern), joined(stored, ", "), joined(given, ", "));
  return fmt::format("EXISTS (SELECT 1 FROM {} AS s WHERE {})", staged, same);
}

}  // namespace

// Equal rows can't be told apart, so a delete may as well take one that is yet to be inserted. The others are
// of rows that were there before, and go first.
void KeylessChanges::add(std::size_t row, const Change& change) {
  const std::uint32_t number = values_.number_of(change.packed);
  balances_.resize(values_.size());
  Balance& balance = balances_[number];
  if (change.op != Op::Delete) {
    balance.inserts.push_back(row);
  } else if (balance.inserts.empty()) {
    balance.deletes.push_back(row);
  } else {
    balance.inserts.pop_back();
  }
}

// Not every database can name one of two equal rows. So all of them go, and those that should stay are put
// back.
bool KeylessChanges::try_deleting(std::span<const std::uint32_t> values, std::vector<Insert>& put_back) {
  Database& database = target_.database;
  const Table& table = target_.table;
  Builder packed(Kind::Binary);
  std::uint64_t wanted = 0;
  for (const std::uint32_t number : values) {
    packed.append<Binary>(values_.at(number));
    wanted += balances_[number].deletes.size();
  }
  KeyTable staged = table.key_table(target_.mapping, "_weir_deleted");
  const Writer::Refuse is_no_stored_row = [](std::size_t /*row*/, const Error& /*why*/) {};
  staged.writer->write(packed.finish(), is_no_stored_row);
  staged.writer->end_batch(is_no_stored_row);
  staged.writer.reset();
  for (const std::string& statement : staged.indexing) database.run(statement, {});

  const std::string condition = equals_staged(table, target_.mapping, staged.sql);
  const std::uint64_t found =
      database.count(fmt::format("SELECT count(*) FROM {} AS t WHERE {}", table.own_rows, condition));
  const bool is_known = found == wanted || found == 0 || values.size() == 1;
  if (is_known && found > 0) {
    database.delete_rows(table, condition);
    target_.changes.deleted += std::min(found, wanted);
    const Insert surplus{balances_[values.front()].deletes.front(), values.front()};
    if (found > wanted) put_back.insert(put_back.end(), found - wanted, surplus);
  }
  database.run(staged.drop, {});
  return is_known;
}

void KeylessChanges::delete_rows(std::span<const std::uint32_t> values, std::vector<Insert>& put_back) {
  if (values.empty()) return;
  const bool is_done = try_deleting(values, put_back);
  if (is_done) return;
  delete_rows(values.first(values.size() / 2), put_back);
  delete_rows(values.subspan(values.size() / 2), put_back);
}

void KeylessChanges::insert(std::span<const Insert> inserts) {
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  if (!writer_) writer_ = target_.table.writer(target_.mapping);
  while (!inserts.empty()) {
    Builder packed(Kind::Binary);
    std::vector<std::size_t> rows;
    for (; !inserts.empty() && packed.memory() < most_bytes; inserts = inserts.subspan(1)) {
      packed.append<Binary>(values_.at(inserts.front().values));
      rows.push_back(inserts.front().row);
    }
    write_changes(*writer_, packed.finish(), rows, target_);
  }
}

void KeylessChanges::flush() {
  std::vector<std::uint32_t> deleted;
  std::vector<Insert> inserts;
  for (std::uint32_t number = 0; number < balances_.size(); ++number) {
    if (!balances_[number].deletes.empty()) deleted.push_back(number);
    for (const std::size_t row : balances_[number].inserts) inserts.push_back({row, number});
  }
  std::vector<Insert> put_back;
  delete_rows(deleted, put_back);
  const std::uint64_t inserted = target_.changes.inserted;
  insert(put_back);
  target_.changes.inserted = inserted;

  std::ranges::sort(inserts, {}, &Insert::row);
  insert(inserts);
  values_ = {};
  balances_.clear();
}

void KeylessChanges::close() {
  if (!writer_) return;
  writer_->finish();
  writer_->prepare();
  writer_.reset();
}

}  // namespace weir::tables
