#include "tables/change_writer.hpp"

#include "tables/keyed_changes.hpp"
#include "tables/keyless_changes.hpp"

namespace weir::tables {

void write_changes(Writer& writer, const Column& packed, std::span<const std::size_t> rows,
                   ChangeTarget& target) {
  if (rows.empty()) return;
  const Writer::Refuse refuse = [&](std::size_t i, const Error& why) {
    target.refusals.try_emplace(rows[i], why);
  };
  writer.write(packed, refuse);
  writer.end_batch(refuse);
  target.changes += writer.take_changes();
  target.skipped += writer.take_skipped();
}

ChangeWriter::ChangeWriter(ChangeTarget target, std::function<bool(Op)> on_first)
    : target_(std::move(target)), on_first_(std::move(on_first)) {
  if (target_.mapping.key.empty()) {
    applier_ = std::make_unique<KeylessChanges>(target_);
  } else {
    applier_ = std::make_unique<KeyedChanges>(target_);
  }
}

void ChangeWriter::empty_table() {
  applier_->flush();
  target_.changes.deleted += target_.database.delete_rows(target_.table, "1 = 1");
}

void ChangeWriter::end_batch(const Refuse& refuse) {
  const std::vector<Column> pieces = std::exchange(pieces_, {});
  std::vector<std::string_view> rows;
  for (const Column& piece : pieces) {
    for (std::size_t i = 0; i < piece.size(); ++i) rows.push_back(piece.get<Binary>(i));
  }
  if (rows.empty()) return;
  if (on_first_(Change::unpack(rows.front()).op)) empty_table();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Change change = Change::unpack(rows[row]);
    if (change.op == Op::Truncate) {
      empty_table();
    } else {
      applier_->add(row, change);
    }
  }
  applier_->flush();
  for (const auto& [row, why] : std::exchange(target_.refusals, {}))
    refuse(row, target_.packer.about(Change::unpack(rows[row]), why));
}

}  // namespace weir::tables
