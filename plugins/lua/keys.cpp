#include "lua/keys.hpp"

#include "lua/interpreter.hpp"

namespace weir::lua {

Keys make_keys(lua_State* state, std::span<const Field> fields) {
  Keys keys;
  keys.reserve(fields.size());
  for (const auto& field : fields) {
    push_string(state, field.name);
    const int reference = luaL_ref(state, LUA_REGISTRYINDEX);
    keys.push_back({field, reference, make_keys(state, field.type.fields())});
  }
  return keys;
}

}  // namespace weir::lua
