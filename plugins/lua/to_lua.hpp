// Rows and parameters as a script sees them.
#pragma once

#include <weir/fields.hpp>
#include <weir/options.hpp>

#include "lua/keys.hpp"

namespace weir::lua {

/// The cell must not be null.
void push_value(lua_State* state, const Key& key, const Column& column, std::size_t row);

/// Pushes a table with a key for each of `columns` that is not null in this row.
void push_row(lua_State* state, const Keys& keys, std::span<const Input<>> columns, Row row);

/// Pushes a table of the job's parameters, in which looking up any other name is an error.
void push_params(lua_State* state, const Options& params);

}  // namespace weir::lua
