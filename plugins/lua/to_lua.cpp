#include "lua/to_lua.hpp"

#include "lua/decimal.hpp"
#include "lua/interpreter.hpp"
#include "text/number_text.hpp"
#include "text/time_text.hpp"

namespace weir::lua {
namespace {

template <class Value>
void push_written(lua_State* state, char* (*write)(char*, Value), Value value) {
  std::array<char, scalar_text_room> text;
  push_string(state, {text.data(), write(text.data(), value)});
}

void push_table(lua_State* state, std::size_t elements, std::size_t fields) {
  make_room_to_nest(state);
  lua_createtable(state, static_cast<int>(elements), static_cast<int>(fields));
}

/// Adds to the table on top of the stack.
void set_field(lua_State* state, const Key& key, const Column& column, std::size_t row) {
  if (column.is_null(row)) return;
  key.push(state);
  push_value(state, key, column, row);
  lua_rawset(state, -3);
}

void push_list(lua_State* state, const Key& element, const Column& elements, Range range) {
  push_table(state, range.size(), 0);
  for (std::size_t i = range.begin; i < range.end; ++i) {
    if (elements.is_null(i)) {
      push_null(state);
    } else {
      push_value(state, element, elements, i);
    }
    lua_rawseti(state, -2, static_cast<lua_Integer>(i - range.begin) + 1);
  }
}

/// An integer or a float where that is exact, else a decimal, else the text.
void push_number(lua_State* state, std::string_view text) {
  const bool is_whole = text.find_first_of(".eE") == std::string_view::npos;
  const auto whole = parse_int(text);
  const auto real = parse_float(text);
  if (is_whole && whole) {
    lua_pushinteger(state, *whole);
  } else if (!is_whole && real) {
    lua_pushnumber(state, *real);
  } else if (const auto exact = ExactNumber::parse(text)) {
    push_decimal(state, *exact);
  } else {
    push_string(state, text);
  }
}

void push_param(lua_State* state, const weir_value& value);

void push_map(lua_State* state, std::span<const weir_value> items) {
  push_table(state, 0, items.size());
  for (const auto& item : items) {
    if (item.kind == WEIR_VALUE_NULL) continue;
    push_string(state, {item.key.data, item.key.size});
    push_param(state, item);
    lua_rawset(state, -3);
  }
}

void push_param(lua_State* state, const weir_value& value) {
  const std::string_view text(value.text.data, value.text.size);
  switch (value.kind) {
    case WEIR_VALUE_BOOL:
      return lua_pushboolean(state, text == "true");
    case WEIR_VALUE_NUMBER:
      return push_number(state, text);
    case WEIR_VALUE_TEXT:
      return push_string(state, text);
    case WEIR_VALUE_MAP:
      return push_map(state, {value.items, value.item_count});
    case WEIR_VALUE_LIST:
      push_table(state, value.item_count, 0);
      for (std::size_t i = 0; i < value.item_count; ++i) {
        push_param(state, value.items[i]);
        lua_rawseti(state, -2, static_cast<lua_Integer>(i) + 1);
      }
      return;
    default:
      return push_null(state);
  }
}

int refuse_unknown_param(lua_State* state) {
  if (lua_type(state, 2) != LUA_TSTRING) return 0;
  TextList names;
  for (const auto& param : Interpreter::of(state).services().params().entries()) {
    names.emplace_back(param.key.data, param.key.size);
  }
  const std::string_view name = string_at(state, 2);
  throw mistake("the script reads the parameter " + quote(name) + ", which the job lacks")
      .with_hint(suggest(name, names));
}

}  // namespace

void push_value(lua_State* state, const Key& key, const Column& column, std::size_t row) {
  switch (column.kind()) {
    case Kind::Bool:
      return lua_pushboolean(state, column.get<Bool>(row));
    case Kind::Int:
      return lua_pushinteger(state, column.get<Int>(row));
    case Kind::Float:
      return lua_pushnumber(state, column.get<Float>(row));
    case Kind::Decimal:
      return push_decimal(state, {column.get<Decimal>(row), column.type().scale()});
    case Kind::Text:
    case Kind::Binary:
    case Kind::Json:
      return push_string(state, column.get<Binary>(row));
    case Kind::Date:
      return push_written(state, write_date, column.get<Date>(row));
    case Kind::Timestamp:
      return push_written(state, write_timestamp, column.get<Timestamp>(row));
    case Kind::TimestampTz:
      return push_written(state, write_timestamptz, column.get<TimestampTz>(row));
    case Kind::List:
      return push_list(state, key.children.front(), column.elements(), column.range(row));
    case Kind::Struct:
      push_table(state, 0, key.children.size());
      for (std::size_t i = 0; i < key.children.size(); ++i) {
        set_field(state, key.children[i], column.children()[i], row);
      }
  }
}

void push_row(lua_State* state, const Keys& keys, std::span<const Input<>> columns, Row row) {
  push_table(state, 0, keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Cell cell = row[columns[i]];
    set_field(state, keys[i], cell.column(), cell.row());
  }
}

void push_params(lua_State* state, const Options& params) {
  push_map(state, params.entries());
  lua_newtable(state);
  lua_pushcfunction(state, Interpreter::guarded<refuse_unknown_param>);
  lua_setfield(state, -2, "__index");
  lua_setmetatable(state, -2);
}

}  // namespace weir::lua
