#include "lua/sandbox.hpp"

#include "lua/decimal.hpp"
#include "lua/interpreter.hpp"
#include "lua/lazy_rows.hpp"

namespace weir::lua {
namespace {

/// Replaces a function of the table on top of the stack with `wrapper`, which may call original().
void wrap(lua_State* state, const char* name, lua_CFunction wrapper) {
  lua_getfield(state, -1, name);
  lua_pushcclosure(state, wrapper, 1);
  lua_setfield(state, -2, name);
}

/// Runs the wrapped function in the wrapper's own frame, so that its messages still name it.
int original(lua_State* state) { return lua_tocfunction(state, lua_upvalueindex(1))(state); }

/// Removes functions from the table on top of the stack.
void remove(lua_State* state, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_pushnil(state);
    lua_setfield(state, -2, name);
  }
}

/// For a function that could tell a lazy row from a plain table.
int with_plain_table(lua_State* state) {
  if (lua_gettop(state) > 0) fill_in(state, 1);
  return original(state);
}

int print(lua_State* state) {
  std::string line;
  for (int i = 1; i <= lua_gettop(state); ++i) {
    luaL_tolstring(state, i, nullptr);
    line.append(i > 1 ? " " : "").append(string_at(state, -1));
    lua_pop(state, 1);
  }
  Interpreter::of(state).services().note(line);
  return 0;
}

int load_text_only(lua_State* state) {
  constexpr int mode = 3;
  lua_settop(state, std::max(mode, lua_gettop(state)));
  lua_pushliteral(state, "t");
  lua_replace(state, mode);
  return original(state);
}

// Lua runs a finalizer, and the handler of an error that a hook raised, with hooks off: neither could be
// stopped.

int set_metatable_without_finalizer(lua_State* state) {
  if (lua_istable(state, 2)) {
    lua_pushliteral(state, "__gc");
    luaL_argcheck(state, lua_rawget(state, 2) == LUA_TNIL, 2, "a script can't use __gc");
    lua_pop(state, 1);
  }
  return with_plain_table(state);
}

int handle_unless_unwinding(lua_State* state) {
  if (Interpreter::of(state).is_unwinding()) return 1;
  lua_pushvalue(state, lua_upvalueindex(1));
  lua_insert(state, 1);
  lua_call(state, lua_gettop(state) - 1, 1);
  return 1;
}

int stoppable_xpcall(lua_State* state) {
  luaL_checktype(state, 2, LUA_TFUNCTION);
  lua_pushvalue(state, 2);
  lua_pushcclosure(state, handle_unless_unwinding, 1);
  lua_replace(state, 2);
  return original(state);
}

std::optional<lua_Integer> integer_of(std::optional<Int128> whole) {
  if (!whole || *whole < LUA_MININTEGER || *whole > LUA_MAXINTEGER) return std::nullopt;
  return static_cast<lua_Integer>(*whole);
}

/// A whole decimal that a float might round becomes an integer instead.
void decimal_to_float(lua_State* state, int index) {
  const auto decimal = decimal_at(state, index);
  if (!decimal) return;
  const auto whole = integer_of(decimal->digits_at(0));
  if (whole && !float_keeps(*whole)) {
    lua_pushinteger(state, *whole);
  } else {
    lua_pushnumber(state, decimal->nearest_float());
  }
  lua_replace(state, index);
}

/// math.floor for a `direction` of -1, and math.ceil for 1. As a float, a decimal may be past a whole number.
template <int direction>
int whole_beside(lua_State* state) {
  const auto decimal = decimal_at(state, 1);
  if (!decimal) return original(state);
  const Int128 unit = power_of_ten(decimal->scale);
  const bool is_short = decimal->digits % unit * direction > 0;
  const Int128 whole = decimal->digits / unit + (is_short ? direction : 0);
  if (const auto integer = integer_of(whole)) {
    lua_pushinteger(state, *integer);
  } else {
    push_decimal(state, {whole, 0});
  }
  return 1;
}

int with_decimals_as_floats(lua_State* state) {
  for (int i = 1; i <= lua_gettop(state); ++i) decimal_to_float(state, i);
  return original(state);
}

/// To %s a decimal gives its exact digits, and to the other conversions a float.
int format_with_decimals(lua_State* state) {
  const std::string_view format = luaL_checkstring(state, 1);
  int argument = 1;
  for (std::size_t at = format.find('%'); at < format.size(); at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == std::string_view::npos || argument == lua_gettop(state)) break;
    if (format[at] == '%') continue;
    ++argument;
    if (format[at] != 's') decimal_to_float(state, argument);
  }
  return original(state);
}

void open_base(lua_State* state) {
  luaL_requiref(state, LUA_GNAME, luaopen_base, 1);
  remove(state, {"dofile", "loadfile", "warn"});
  wrap(state, "print", Interpreter::guarded<print>);
  wrap(state, "load", load_text_only);
  wrap(state, "setmetatable", Interpreter::guarded<set_metatable_without_finalizer>);
  for (const char* name : {"getmetatable", "next", "pairs", "rawget", "rawset"})
    wrap(state, name, Interpreter::guarded<with_plain_table>);
  wrap(state, "xpcall", stoppable_xpcall);
  wrap(state, "tonumber", with_decimals_as_floats);
  push_null(state);
  lua_setfield(state, -2, "null");
}

}  // namespace

void open_sandbox(lua_State* state) {
  const int top = lua_gettop(state);
  open_base(state);
  luaL_requiref(state, LUA_COLIBNAME, luaopen_coroutine, 1);
  luaL_requiref(state, LUA_TABLIBNAME, luaopen_table, 1);
  luaL_requiref(state, LUA_UTF8LIBNAME, luaopen_utf8, 1);

  luaL_requiref(state, LUA_STRLIBNAME, luaopen_string, 1);
  remove(state, {"dump"});
  wrap(state, "format", format_with_decimals);

  luaL_requiref(state, LUA_MATHLIBNAME, luaopen_math, 1);
  for (const char* name : {"abs", "acos", "asin", "atan", "cos", "deg", "exp", "fmod", "log", "modf", "rad",
                           "sin", "sqrt", "tan", "tointeger"}) {
    wrap(state, name, with_decimals_as_floats);
  }
  wrap(state, "floor", whole_beside<-1>);
  wrap(state, "ceil", whole_beside<1>);

  luaL_requiref(state, LUA_OSLIBNAME, luaopen_os, 1);
  remove(state, {"execute", "exit", "getenv", "remove", "rename", "setlocale", "tmpname"});

  open_decimal(state);
  lua_settop(state, top);
}

}  // namespace weir::lua
