// The part of Lua's standard library that a script may use.
#pragma once

#include <lua.hpp>

namespace weir::lua {

/// Opens what reaches no file or process, loads no bytecode, and runs no code that can't be stopped. Adds
/// `null` and `decimal`, and sends `print` to the log.
void open_sandbox(lua_State* state);

}  // namespace weir::lua
