// The names of columns and fields as Lua strings, made once so that no row has to hash them.
#pragma once

#include <lua.hpp>
#include <weir/type.hpp>

namespace weir::lua {

struct Key {
  Field field;
  int reference;              // Of the name, in the registry.
  std::vector<Key> children;  // A struct's fields, or a list's one.

  void push(lua_State* state) const { lua_rawgeti(state, LUA_REGISTRYINDEX, reference); }
};

using Keys = std::vector<Key>;

Keys make_keys(lua_State* state, std::span<const Field> fields);

}  // namespace weir::lua
