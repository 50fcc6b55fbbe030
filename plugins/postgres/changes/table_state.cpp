#include "postgres/changes/table_state.hpp"

#include <fmt/core.h>

#include <weir/builder.hpp>

#include "json/json_value.hpp"
#include "text/pieces.hpp"
#include "text/value_text.hpp"

namespace weir::pg {
namespace {

constexpr std::int64_t table_state_version = 1;

constexpr const char* table_state_type =
    "struct<version: int, holds: text, slot: text, publication: text, position: text, oid: int, files: text, "
    "definitions: text, key: list<text>, columns: list<struct<number: int, name: text, type: int, modifier: "
    "int, "
    "read_as: text, is_text: bool, is_dropped: bool>>>";

/// Reads one struct of a column. A member that is missing makes it unsound.
struct Members {
  Column of(std::string_view name) {
    Column member = object.field(field_index(object.type().fields(), name));
    if (member.is_null(row)) is_sound = false;
    return member;
  }
  std::string text(std::string_view name) { return std::string(of(name).get<Text>(row)); }
  std::int64_t number(std::string_view name) { return of(name).get<Int>(row); }
  bool flag(std::string_view name) { return of(name).get<Bool>(row); }

  const Column& object;
  std::size_t row;
  bool& is_sound;
};

}  // namespace

std::optional<TableState> TableState::parse(std::string_view json) {
  Builder builder(Type::parse(table_state_type));
  if (append_json(builder, json)) return std::nullopt;
  const Column object = builder.finish();
  bool is_sound = true;
  Members top{object, 0, is_sound};
  const auto position = parse_lsn(top.text("position"));
  TableState state{top.text("slot"),  top.text("publication"), position.value_or(0),
                   top.number("oid"), top.text("files"),       top.text("definitions")};
  const Column key = top.of("key").elements();
  for (std::size_t i = 0; i < key.size(); ++i) state.key.emplace_back(key.get<Text>(i));
  const Column columns = top.of("columns").elements();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Members each{columns, i, is_sound};
    state.columns.push_back({each.number("number"), each.text("name"), each.number("type"),
                             each.number("modifier"), each.text("read_as"), each.flag("is_text"),
                             each.flag("is_dropped")});
  }
  if (top.number("version") != table_state_version || !is_sound || !position) return std::nullopt;
  return state;
}

// `weir state` shows the start of it, and warns of what it `holds`.
std::string TableState::to_json() const {
  TextList key_names;
  for (const std::string& name : key) key_names.push_back(json_string(name));
  TextList known;
  for (const KnownColumn& column : columns) {
    known.push_back(fmt::format(
        R"({{"number":{},"name":{},"type":{},"modifier":{},"read_as":{},"is_text":{},"is_dropped":{}}})",
        column.number, json_string(column.name), column.type, column.modifier, json_string(column.read_as),
        column.is_text, column.is_dropped));
  }
  return fmt::format(
      R"({{"version":{},"position":"{}","holds":{},"slot":{},"publication":{},"oid":{},"files":{},)"
      R"("definitions":{},"key":[{}],"columns":[{}]}})",
      table_state_version, show_lsn(position), json_string("the replication slot " + slot), json_string(slot),
      json_string(publication), oid, json_string(files), json_string(definitions), joined(key_names, ","),
      joined(known, ","));
}

}  // namespace weir::pg
