#include "lua/from_lua.hpp"

#include <fmt/core.h>

#include <cmath>

#include "chunks/append_if.hpp"
#include "json/json_value.hpp"
#include "lua/decimal.hpp"
#include "lua/interpreter.hpp"
#include "lua/json_text.hpp"
#include "lua/lazy_rows.hpp"
#include "text/number_text.hpp"
#include "text/time_text.hpp"

namespace weir::lua {
namespace {

// Each function here works on the value on top of the stack, and leaves it there. `held` is its Lua type.
void append_value(lua_State* state, int held, const Key& key, Builder& builder);

bool is_number(int held) { return held == LUA_TNUMBER || held == LUA_TUSERDATA; }

/// Appends text to a column of any scalar type but binary and json.
bool append_parsed(Builder& builder, std::string_view text) {
  const Type& type = builder.type();
  switch (type.kind()) {
    case Kind::Bool:
      return append_if<Bool>(builder, parse_bool(text));
    case Kind::Int:
      return append_if<Int>(builder, parse_int(text));
    case Kind::Float:
      return append_if<Float>(builder, parse_float(text));
    case Kind::Decimal:
      return append_if<Decimal>(builder, parse_decimal(text, type.precision(), type.scale()));
    case Kind::Date:
      return append_if<Date>(builder, parse_date(text));
    case Kind::Timestamp:
      return append_if<Timestamp>(builder, parse_timestamp(text));
    case Kind::TimestampTz:
      return append_if<TimestampTz>(builder, parse_timestamptz(text));
    default:
      return append_if<Text>(builder, text);
  }
}

/// From 2^53 on, floats skip whole numbers. One there that needs all its digits stands for its neighbours
/// too.
bool has_lost_units(lua_State* state, int held) {
  if (held != LUA_TNUMBER || lua_isinteger(state, -1)) return false;
  const double size = std::abs(lua_tonumber(state, -1));
  return size >= 0x1p53 && std::isfinite(size) && parse_float(fmt::format("{:.14e}", size)) != size;
}

bool append_number(lua_State* state, int held, Builder& builder) {
  const Type& type = builder.type();
  if ((type.kind() == Kind::Int || type.kind() == Kind::Decimal) && has_lost_units(state, held)) {
    throw bad_row(show(state, -1) + " is a float too large to have kept its last digits")
        .with_hint("/ and ^ give floats: keep to integers with //, or to decimals with decimal(x)");
  }
  if (held == LUA_TNUMBER && type.kind() == Kind::Int) {
    int is_whole = 0;
    const lua_Integer whole = lua_tointegerx(state, -1, &is_whole);
    return is_whole != 0 && append_if<Int>(builder, whole);
  }
  if (held == LUA_TNUMBER && type.kind() == Kind::Float && !lua_isinteger(state, -1)) {
    return append_if<Float>(builder, lua_tonumber(state, -1));
  }
  if (held == LUA_TUSERDATA && type.kind() == Kind::Decimal) {
    return append_if<Decimal>(builder, decimal_at(state, -1)->digits_at(type.scale(), type.precision()));
  }
  return append_parsed(builder, number_text(state, -1));
}

bool append_scalar(lua_State* state, int held, Builder& builder) {
  const Kind kind = builder.type().kind();
  if (kind == Kind::Binary) return held == LUA_TSTRING && append_if<Binary>(builder, string_at(state, -1));
  if (held == LUA_TSTRING) {
    return append_parsed(builder, kind == Kind::Text ? utf8_on_top(state) : string_at(state, -1));
  }
  if (held == LUA_TBOOLEAN) return append_parsed(builder, lua_toboolean(state, -1) ? "true" : "false");
  return is_number(held) && append_number(state, held, builder);
}

void append_json_value(lua_State* state, int held, Builder& builder) {
  if (held != LUA_TSTRING) {
    write_as_json(state, builder.bytes());
    builder.end_bytes();
  } else if (const auto error = append_json(builder, utf8_on_top(state))) {
    throw bad_row(show(state, -1) + " is not JSON")
        .with_hint("a string for a json column is JSON text, so a word needs its own quotes");
  }
}

void append_list(lua_State* state, const Key& key, Builder& builder) {
  make_room_to_nest(state);
  const auto length = list_length(state);
  if (!length) {
    throw bad_row("a table whose keys are not 1, 2, 3 and so on doesn't fit " + builder.type().to_string())
        .with_hint("within a list, write null in place of nil");
  }
  for (lua_Integer i = 1; i <= *length; ++i) {
    append_value(state, lua_rawgeti(state, -1, i), key.children.front(), builder.elements());
    lua_pop(state, 1);
  }
  builder.end_list();
}

/// Of several unknown keys this names the first in the alphabet, since Lua's order differs from run to run.
void refuse_unknown_keys(lua_State* state, const Keys& keys, const char* lacking, const char* advice) {
  TextList names;
  for (const auto& key : keys) names.push_back(key.field.name);
  std::optional<std::string> first;
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    const bool is_name = lua_type(state, -2) == LUA_TSTRING;
    const std::string name = is_name ? std::string(string_at(state, -2)) : "[" + show(state, -2) + "]";
    const bool is_unknown = std::ranges::find(names, name) == names.end();
    if (is_unknown && (!first || name < *first)) first = name;
  }
  if (first)
    throw bad_row(fmt::format("{} {}", lacking, quote(*first))).with_hint(suggest(*first, names) + advice);
}

/// Calls `append(index, held)` with each key's value on top of the stack. True if the table surely has no
/// other.
template <class Append>
bool for_each_field(lua_State* state, const Keys& keys, Append append) {
  lua_Integer found = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i].push(state);
    const int held = lua_gettable(state, -2);
    if (held != LUA_TNIL) ++found;
    append(i, held);
    lua_pop(state, 1);
  }
  if (lua_getmetatable(state, -1) == 0) return count_keys(state) == found;
  lua_pop(state, 1);
  return false;
}

void append_struct(lua_State* state, const Key& key, Builder& builder) {
  make_room_to_nest(state);
  const auto append = [&](std::size_t i, int held) {
    append_value(state, held, key.children[i], builder.child(i));
  };
  const bool has_no_other = for_each_field(state, key.children, append);
  if (!has_no_other) refuse_unknown_keys(state, key.children, "the struct has no field", "");
  builder.end_struct();
}

Error misfit(lua_State* state, int held, const Type& type) {
  Error error = bad_row(fmt::format("{} doesn't fit the type {}", show(state, -1), type.to_string()));
  const bool could_round = is_number(held) && (type.kind() == Kind::Decimal || type.kind() == Kind::Int);
  error.hint = R"(a column gets its type in "add", "columns" or "outputs")";
  if (could_round)
    error.hint =
        fmt::format(R"(decimal(x, {}) rounds it; or give the column another type in "add")", type.scale());
  return error;
}

void append_value(lua_State* state, int held, const Key& key, Builder& builder) {
  const Type& type = builder.type();
  if (held == LUA_TTABLE) fill_in(state, -1);
  if (is_null(held)) {
    builder.append_null();
  } else if (type.kind() == Kind::Json) {
    append_json_value(state, held, builder);
  } else if (type.kind() == Kind::List && held == LUA_TTABLE) {
    append_list(state, key, builder);
  } else if (type.kind() == Kind::Struct && held == LUA_TTABLE) {
    append_struct(state, key, builder);
  } else {
    const bool fits = !type.is_nested() && append_scalar(state, held, builder);
    if (!fits) throw misfit(state, held, type);
  }
}

}  // namespace

lua_Integer count_keys(lua_State* state) {
  lua_Integer count = 0;
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) ++count;
  return count;
}

void append_column(lua_State* state, const Key& key, Builder& builder) try {
  append_value(state, lua_type(state, -1), key, builder);
} catch (Error& error) {
  error.column = key.field.name;
  throw;
}

void refuse_unknown_columns(lua_State* state, const Keys& keys) {
  refuse_unknown_keys(state, keys, "the output has no column",
                      "\na new column needs its type in \"add\", \"columns\" or \"outputs\"");
}

void fill_row(lua_State* state, const Keys& keys, NewRow row, std::size_t outlet) {
  fill_in(state, -1);
  const auto append = [&](std::size_t i, int /*held*/) {
    append_column(state, keys[i], row.builder(Output<>{i, outlet}));
  };
  const bool has_no_other = for_each_field(state, keys, append);
  if (!has_no_other) refuse_unknown_columns(state, keys);
}

std::string show(lua_State* state, int index) {
  const int held = lua_type(state, index);
  if (held == LUA_TSTRING) return quote(string_at(state, index));
  if (held == LUA_TBOOLEAN) return lua_toboolean(state, index) ? "true" : "false";
  if (is_null(held)) return "nil";
  return is_number(held) ? number_text(state, index) : fmt::format("a {}", lua_typename(state, held));
}

std::optional<lua_Integer> list_length(lua_State* state) {
  fill_in(state, -1);
  lua_Integer count = 0;
  lua_Integer highest = 0;
  for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
    const lua_Integer position = lua_isinteger(state, -2) ? lua_tointeger(state, -2) : 0;
    if (position < 1) highest = LUA_MAXINTEGER;  // No count will equal that.
    highest = std::max(highest, position);
    ++count;
  }
  return count == highest ? std::optional(count) : std::nullopt;
}

std::string_view utf8_on_top(lua_State* state) {
  const std::string_view text = string_at(state, -1);
  if (utf8_prefix(text) == text.size()) return text;
  throw bad_row(quote(text) + " is not UTF-8")
      .with_hint(
          "string.sub counts bytes, and utf8.offset finds characters; other bytes need a binary column");
}

}  // namespace weir::lua
