#include "postgres/changes/change_rows.hpp"

#include <fmt/core.h>

#include "postgres/decode.hpp"
#include "postgres/literals.hpp"
#include "text/number_text.hpp"
#include "text/time_text.hpp"

namespace weir::pg {
namespace {

using tables::Op;
using Form = SentValue::Form;

/// No type of the server's is read as a struct, so that is the old key, whose parts are raw fields.
bool append_change_value(Builder& out, std::string_view text) {
  if (out.type().kind() == Kind::List && text == "{}") {
    out.end_list();
    return true;
  }
  if (out.type().kind() != Kind::Struct) return append_decoded(out, text);
  for (std::size_t i = 0; i < out.type().fields().size(); ++i) {
    if (!append_decoded(out.child(i), tables::take_raw_field(text).value_or(""))) return false;
  }
  out.end_struct();
  return true;
}

Error unreadable_change(std::string_view text, const Field& field) {
  const std::string value = field.type.kind() == Kind::Struct ? "the key" : quote(text);
  return bad_row(fmt::format("{} doesn't fit the type {}", value, field.type.to_string()))
      .in_column(field.name)
      .with_hint("if the table's copy is dropped, the next run makes it anew, with this column as text");
}

}  // namespace

Stamp::Stamp(Lsn lsn_, std::int64_t micros_since_1970) : lsn(std::to_string(lsn_)) {
  std::array<char, scalar_text_room> room{};
  at.assign(room.data(), write_timestamp(room.data(), micros_since_1970));
  at += "+00";
}

void ChangeRows::expect(const RelationMessage& relation) {
  places_.assign(relation.columns.size(), std::nullopt);
  for (std::size_t i = 0; i < table_.columns.size(); ++i) {
    const KnownColumn& column = table_.columns[i];
    if (column.is_dropped) continue;
    const auto sent = std::ranges::find(relation.columns, column.name, &RelationMessage::Column::name);
    const bool is_missing = sent == relation.columns.end();
    if (is_missing && table_.new_columns.contains(column.name)) continue;
    if (is_missing || sent->type != column.type)
      throw table_.changed(
          fmt::format("for a while, its column {} had another name or type", quote(column.name)));
    places_[static_cast<std::size_t>(sent - relation.columns.begin())] = i;
  }
  has_relation_ = true;
}

SentRow ChangeRows::in_table_order(const SentRow& sent) const {
  if (sent.size() != places_.size())
    throw failure("the server sent a row that has not the columns of its table");
  SentRow values(table_.columns.size());
  for (std::size_t i = 0; i < sent.size(); ++i) {
    if (const auto place = places_[i]) values[*place] = sent[i];
  }
  return values;
}

void ChangeRows::append_value(Buffer& out, std::size_t column, const SentValue& value) const {
  const PgType& type = table_.types[column];
  if (value.form != Form::Text) {
    tables::append_raw_field(out, std::nullopt);
  } else if (type.holds(oid::money) && !type.is_compound()) {
    tables::append_raw_field(out, money_.from_server(value.text, type));
  } else {
    tables::append_raw_field(out, value.text);
  }
}

void ChangeRows::append(Op op, const SentRow& values, const SentRow* moved_from, const Stamp& stamp,
                        tables::RawRows& rows) const {
  rows.start_row();
  Buffer& out = rows.bytes;
  for (std::size_t i = 0; i < values.size(); ++i) append_value(out, i, values[i]);
  tables::append_raw_field(out, name_of(op));
  tables::append_raw_field(out, stamp.lsn);
  tables::append_raw_field(out, stamp.at);
  if (moved_from) {
    tables::append_raw_parts(out, [&] {
      for (const std::size_t column : table_.key) append_value(out, column, (*moved_from)[column]);
    });
  } else {
    tables::append_raw_field(out, std::nullopt);
  }
  tables::append_raw_parts(out, [&] {
    out.push('{');
    const std::size_t start = out.size();
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i].form != Form::Unchanged) continue;
      if (out.size() > start) out.push(',');
      write_element(out, table_.columns[i].name);
    }
    out.push('}');
  });
}

void ChangeRows::add(const RowMessage& message, const Stamp& stamp, tables::RawRows& rows) const {
  const SentRow old_row = message.has_old ? in_table_order(message.old_row) : SentRow();
  const bool needs_old_row = table_.key.empty() && (message.is_update || !message.has_new);
  if (needs_old_row && !message.is_old_whole)
    throw table_.changed("for a while, its replica identity was another");
  if (!message.has_new) {
    append(Op::Delete, old_row, nullptr, stamp, rows);
    return;
  }
  SentRow new_row = in_table_order(message.new_row);
  for (std::size_t i = 0; i < old_row.size(); ++i) {
    if (new_row[i].form == Form::Unchanged && old_row[i].form == Form::Text) new_row[i] = old_row[i];
  }
  if (!message.is_update) {
    append(Op::Insert, new_row, nullptr, stamp, rows);
  } else if (table_.key.empty()) {
    // As two rows, so that the steps below do to the old values what they did when those were stored.
    append(Op::Delete, old_row, nullptr, stamp, rows);
    append(Op::Insert, new_row, nullptr, stamp, rows);
  } else {
    const auto differs = [&](std::size_t column) { return old_row[column] != new_row[column]; };
    const bool moves = message.has_old && std::ranges::any_of(table_.key, differs);
    append(Op::Update, new_row, moves ? &old_row : nullptr, stamp, rows);
  }
}

void ChangeRows::add_truncate(const Stamp& stamp, tables::RawRows& rows) const {
  append(Op::Truncate, SentRow(table_.columns.size()), nullptr, stamp, rows);
}

void ChangeRows::add_read(const Result& row, const Stamp& stamp, tables::RawRows& rows) const {
  SentRow values(table_.columns.size());
  for (int i = 0; i < row.columns(); ++i) {
    if (!row.is_null(0, i)) values[static_cast<std::size_t>(i)] = {Form::Text, row.view(0, i)};
  }
  append(Op::Read, values, nullptr, stamp, rows);
}

tables::Decoded decode_changes(const tables::RawRows& rows, const Schema& schema, const Needs& needs) {
  return tables::decode_fields(rows, schema, needs, {append_change_value, unreadable_change});
}

}  // namespace weir::pg
