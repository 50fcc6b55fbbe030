# Lua built as C++ raises its errors as exceptions, so they run the destructors that longjmp would skip.
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4-c++ lua++5.4 lua++)
weir_bundled_plugin(lua
  SOURCES decimal.cpp from_lua.cpp interpreter.cpp json_text.cpp keys.cpp sandbox.cpp script.cpp to_lua.cpp
  LINK weir_values PkgConfig::LUA)
