// A script's table as a row. Nothing is rounded or dropped: what doesn't fit is thrown as a bad row.
#pragma once

#include <weir/fields.hpp>

#include "lua/keys.hpp"

namespace weir::lua {

/// Sets the row's columns, which are `keys`, from the table on top of the stack.
void fill_row(lua_State* state, const Keys& keys, NewRow row, std::size_t outlet);

// The parts of that, each for what is on top of the stack.
void append_column(lua_State* state, const Key& key, Builder& builder);
lua_Integer count_keys(lua_State* state);
/// Throws if the table has a key that is none of `keys`.
void refuse_unknown_columns(lua_State* state, const Keys& keys);

/// The value at `index`, for a message.
std::string show(lua_State* state, int index);

/// The length of the table on top of the stack, if its keys are exactly 1 to that length.
std::optional<lua_Integer> list_length(lua_State* state);

/// The string on top of the stack, which must be UTF-8.
std::string_view utf8_on_top(lua_State* state);

}  // namespace weir::lua
