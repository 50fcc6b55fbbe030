#include "tables/change_packer.hpp"

#include <fmt/core.h>

#include "spill/row_bytes.hpp"
#include "tables/raw_fields.hpp"
#include "text/pieces.hpp"
#include "text/value_text.hpp"

namespace weir::tables {
namespace {

Column repeated(std::string_view text, std::size_t rows) {
  Builder texts(Kind::Text);
  for (std::size_t row = 0; row < rows; ++row) texts.append<Text>(text);
  return texts.finish();
}

bool has_any_value(const Column& column) {
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (!column.is_null(row)) return true;
  }
  return false;
}

}  // namespace

// Fields that are empty at the end are left out.
Change Change::unpack(std::string_view bytes) {
  Change change{static_cast<Op>(bytes.front())};
  bytes.remove_prefix(1);
  for (auto* field : {&change.key, &change.packed, &change.old_key, &change.packed_removal, &change.unchanged,
                      &change.values}) {
    if (!bytes.empty()) *field = take_raw_field(bytes).value_or("");
  }
  return change;
}

ChangePacker::ChangePacker(const Layout& layout, const Schema& input, const TableFacts& facts,
                           std::string table)
    : layout_(layout), columns_(layout.change_columns().value()), table_(std::move(table)) {
  for (std::size_t i = 0; i < layout.stored().size(); ++i)
    by_first_name_.emplace(first_name_of(layout.stored()[i].name, facts), i);
  const Type& old_key = input[columns_.old_key].type;
  for (const std::size_t column : layout.key()) {
    key_.push_back(layout.stream()[column]);
    const std::string& name = first_name_of(layout.stored()[column].name, facts);
    by_first_name_.erase(name);
    if (old_key.is_untyped()) continue;
    const auto field = find_field(old_key.fields(), name);
    if (!field || !can_convert(old_key.fields()[*field].type, key_.back().type)) {
      throw mistake(
          fmt::format("the key has the column {}, and \"_old_key\" is {}", quote(name), old_key.to_string()))
          .in_option("key")
          .with_hint("the key must be the source's, since a delete brings no other column");
    }
    old_key_fields_.push_back(*field);
  }
}

/// Rows of the input that delete by the old keys.
Chunk ChangePacker::removals_of(const Chunk& input) const {
  Chunk removals{input.rows, {}};
  for (const Column& column : input.columns)
    removals.columns.push_back(Column::nulls(column.type(), input.rows));
  removals.columns[columns_.op] = repeated(name_of(Op::Delete), input.rows);
  for (std::size_t i = 0; i < key_.size(); ++i) {
    std::vector<Misfit> now_null;
    removals.columns[layout_.input_index(layout_.key()[i])] =
        convert(input[columns_.old_key].field(old_key_fields_[i]), key_[i].type, now_null);
  }
  return removals;
}

void ChangePacker::append_key(Buffer& out, const Chunk& input, std::size_t row) const {
  append_raw_parts(out, [&] {
    for (const std::size_t column : layout_.key())
      spill::append_value_bytes(out, input[layout_.input_index(column)], row);
  });
}

/// Empty where it names none of the stream's columns.
std::string ChangePacker::unchanged_in(const Column& names, std::size_t row) const {
  std::string marks;
  if (key_.empty() || names.kind() != Kind::List || names.is_null(row)) return marks;
  for (auto [i, end] = names.range(row); i < end; ++i) {
    const auto column = by_first_name_.find(names.elements().get<Text>(i));
    if (column == by_first_name_.end()) continue;
    marks.resize(layout_.stream().size());
    marks[column->second] = 1;
  }
  return marks;
}

Column ChangePacker::pack(const Chunk& input, const Pack& pack_rows, RowFaults& faults) const {
  const Column packed = pack_rows(input, faults);
  const bool has_moves = !old_key_fields_.empty() && has_any_value(input[columns_.old_key]);
  const Chunk removals = has_moves ? removals_of(input) : Chunk();
  RowFaults unmoved;  // Those with no old key, or with one that the table can't have.
  const Column packed_removals = has_moves ? pack_rows(removals, unmoved) : Column();
  const Chunk arranged = layout_.arrange(input);

  Builder changes(Kind::Binary);
  Buffer& out = changes.bytes();
  for (std::size_t row = 0; row < input.rows; ++row) {
    const std::optional<Op> op = op_at(input[columns_.op], row);
    if (!op)
      faults.add(row, 0,
                 bad_row("it is none of read, insert, update, delete and truncate").in_column(op_column));
    if (op == Op::Update && key_.empty())
      faults.add(row, 0, bad_row("with no key, an update must come as a delete and an insert"));
    out.push(op.value_or(Op::Read));
    append_key(out, input, row);
    append_raw_field(out, packed.get<Binary>(row));

    const bool moves = has_moves && op == Op::Update && !unmoved.has(row);
    const std::string unchanged = op == Op::Update ? unchanged_in(input[columns_.unchanged], row) : "";
    if (moves) {
      append_key(out, removals, row);
      append_raw_field(out, packed_removals.get<Binary>(row));
    } else if (!unchanged.empty()) {
      append_raw_field(out, std::nullopt);
      append_raw_field(out, std::nullopt);
    }
    if (!unchanged.empty()) {
      append_raw_field(out, unchanged);
      append_raw_parts(out, [&] {
        for (const Column& column : arranged.columns) spill::append_value_bytes(out, column, row);
      });
    }
    changes.end_bytes();
  }
  return changes.finish();
}

Chunk ChangePacker::key_values(std::string_view key) const {
  const spill::RowLayout layout(key_);
  spill::RowGatherer values(layout);
  values.take(key);
  return values.finish();
}

Error ChangePacker::about(const Change& change, Error why) const {
  const Chunk values = key_values(change.key);
  TextList key;
  for (std::size_t i = 0; i < key_.size(); ++i)
    key.push_back(fmt::format("{} is {}", quote(key_[i].name),
                              values[i].is_null(0) ? "null" : show_value(values[i], 0)));
  const std::string row = key.empty() ? "a row" : "the row where " + joined(key, " and ");
  why.message = fmt::format("the table {} refuses {}: {}", quote(table_), row, why.message);
  return why;
}

}  // namespace weir::tables
