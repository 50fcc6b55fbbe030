// A script's value as JSON.
#pragma once

#include <lua.hpp>
#include <weir/buffer.hpp>

namespace weir::lua {

/// Appends the value on top of the stack, or throws a bad row. A table is an array if its keys are 1, 2, 3
/// and so on, or if it has none; else it is an object, whose keys are sorted.
void write_as_json(lua_State* state, Buffer& out);

}  // namespace weir::lua
