#include "lua/lazy_rows.hpp"

#include <map>
#include "lua/from_lua.hpp"
#include "lua/interpreter.hpp"
#include "lua/to_lua.hpp"

namespace weir::lua {
namespace {

/// Its address is the key at which the metatable has its LazyRows.
constexpr char owner_key = 0;

// To find the rows that a script has kept takes a collection of garbage. That pays only for enough rows, and
// only while the script holds little else that would have to be walked.
constexpr std::size_t least_lazy_rows = 64;
constexpr int most_heap_kib = 4 << 10;
/// After a chunk in which many rows had to be filled in.
constexpr int plain_chunks = 32;

/// Whether Lua's form of a value, read back, is that very value.
bool comes_back_unchanged(const Type& type) { return !type.is_nested() && type.kind() != Kind::Json; }

}  // namespace

void fill_in(lua_State* state, int index) {
  index = lua_absindex(state, index);
  luaL_checkstack(state, 4, nullptr);
  if (!lua_istable(state, index) || lua_getmetatable(state, index) == 0) return;
  lua_rawgetp(state, -1, &owner_key);
  auto* const rows = static_cast<LazyRows*>(lua_touserdata(state, -1));
  lua_pop(state, 2);
  if (rows) rows->fill_in_row(state, index, rows->row_at(state, index));
}

LazyRows::LazyRows(lua_State* state, Keys keys, std::vector<Input<>> columns)
    : keys_(std::move(keys)), inputs_(std::move(columns)) {
  lua_newtable(state);
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    keys_[i].push(state);
    lua_pushinteger(state, static_cast<lua_Integer>(i));
    lua_rawset(state, -3);
  }
  const int columns_by_name = lua_gettop(state);

  const auto methods = std::to_array<luaL_Reg>({{"__index", Interpreter::guarded<index>},
                                                {"__newindex", Interpreter::guarded<new_index>},
                                                {nullptr, nullptr}});
  lua_newtable(state);
  lua_pushlightuserdata(state, this);
  lua_rawsetp(state, -2, &owner_key);
  lua_pushlightuserdata(state, this);
  lua_pushvalue(state, columns_by_name);
  luaL_setfuncs(state, methods.data(), 2);
  metatable_ = luaL_ref(state, LUA_REGISTRYINDEX);
  lua_pop(state, 1);

  lua_newtable(state);
  lua_newtable(state);
  lua_pushliteral(state, "v");
  lua_setfield(state, -2, "__mode");
  lua_setmetatable(state, -2);
  tables_ = luaL_ref(state, LUA_REGISTRYINDEX);
}

void LazyRows::push(lua_State* state, Row row) {
  const bool starts_chunk = !inputs_.empty() && row.index() == 0;
  if (starts_chunk) begin_chunk(state, row);
  if (!is_lazy_) {
    push_row(state, keys_, inputs_, row);
    return;
  }

  const std::size_t number = row.index();
  lua_newtable(state);
  rows_[number].table = lua_topointer(state, -1);
  latest_ = number;
  lua_rawgeti(state, LUA_REGISTRYINDEX, metatable_);
  lua_setmetatable(state, -2);
  lua_rawgeti(state, LUA_REGISTRYINDEX, tables_);
  lua_pushvalue(state, -2);
  lua_rawseti(state, -2, static_cast<lua_Integer>(number) + 1);
  lua_pop(state, 1);
}

void LazyRows::begin_chunk(lua_State* state, Row first) {
  if (is_lazy_) fill_in_kept_rows(state);
  if (is_lazy_ && filled_in_ > rows_.size() / 4) plain_chunks_left_ = plain_chunks;
  filled_in_ = 0;
  columns_.clear();

  const std::size_t count = first.chunk().rows;
  is_lazy_ =
      plain_chunks_left_ == 0 && count >= least_lazy_rows && lua_gc(state, LUA_GCCOUNT) <= most_heap_kib;
  plain_chunks_left_ = std::max(plain_chunks_left_ - 1, 0);
  if (!is_lazy_) return;
  for (const Input<>& input : inputs_) columns_.push_back(first[input].column());
  rows_.assign(count, {});
  own_.assign(count * keys_.size(), 0);
}

void LazyRows::fill_in_kept_rows(lua_State* state) {
  lua_gc(state, LUA_GCSTEP, 0);
  lua_rawgeti(state, LUA_REGISTRYINDEX, tables_);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (!rows_[row].table) continue;
    const bool is_alive = lua_rawgeti(state, -1, static_cast<lua_Integer>(row) + 1) == LUA_TTABLE;
    if (is_alive) fill_in_row(state, lua_gettop(state), row);
    lua_pop(state, 1);
  }
  lua_pop(state, 1);
}

void LazyRows::fill_in_row(lua_State* state, int index, std::size_t row) {
  for (std::size_t column = 0; column < keys_.size(); ++column) {
    if (is_own(row, column) || columns_[column].is_null(row)) continue;
    keys_[column].push(state);
    push_value(state, keys_[column], columns_[column], row);
    lua_rawset(state, index);
  }
  lua_pushnil(state);
  lua_setmetatable(state, index);
  rows_[row].table = nullptr;
  ++filled_in_;
}

/// A row that has been collected may have had the same address, but only an earlier one.
std::size_t LazyRows::row_at(lua_State* state, int index) const {
  const void* const table = lua_topointer(state, index);
  for (std::size_t row = latest_ + 1; row > 0; --row) {
    if (rows_[row - 1].table == table) return row - 1;
  }
  throw bug("a row of the script's has outlived its chunk");
}

// These four are for the metamethods, whose arguments are a row, a key and perhaps a value.

LazyRows& LazyRows::owner(lua_State* state) {
  return *static_cast<LazyRows*>(lua_touserdata(state, lua_upvalueindex(1)));
}

std::optional<std::size_t> LazyRows::named_column(lua_State* state) {
  lua_pushvalue(state, 2);
  const bool is_column = lua_rawget(state, lua_upvalueindex(2)) == LUA_TNUMBER;
  const auto column = static_cast<std::size_t>(lua_tointeger(state, -1));
  lua_pop(state, 1);
  return is_column ? std::optional(column) : std::nullopt;
}

int LazyRows::index(lua_State* state) {
  LazyRows& self = owner(state);
  const auto column = named_column(state);
  if (!column) return 0;
  const std::size_t row = self.row_at(state, 1);
  if (row + 1 < self.latest_) {  // The search for one that the script has kept is not to be repeated.
    self.fill_in_row(state, 1, row);
    lua_rawget(state, 1);
    return 1;
  }
  const Column& values = self.columns_[*column];
  if (self.is_own(row, *column) || values.is_null(row)) return 0;
  push_value(state, self.keys_[*column], values, row);

  // A table may be changed, and a decimal may be a key, so the script must get the same one each time.
  if (!values.type().is_nested() && values.kind() != Kind::Decimal) return 1;
  lua_pushvalue(state, 2);
  lua_pushvalue(state, -2);
  lua_rawset(state, 1);
  self.is_own(row, *column) = 1;
  self.rows_[row].has_own_keys = true;
  return 1;
}

int LazyRows::new_index(lua_State* state) {
  LazyRows& self = owner(state);
  const std::size_t row = self.row_at(state, 1);
  if (const auto column = named_column(state)) self.is_own(row, *column) = 1;
  self.rows_[row].has_own_keys = true;
  lua_rawset(state, 1);
  return 0;
}

LazyRows::Route LazyRows::route_to(const Keys& output) const {
  std::map<std::string_view, std::size_t> unmatched;
  for (std::size_t i = 0; i < keys_.size(); ++i) unmatched.emplace(keys_[i].field.name, i);
  Route route;
  for (const Key& key : output) {
    Route::Source& source = route.sources.emplace_back();
    const auto namesake = unmatched.extract(key.field.name);
    if (!namesake) continue;
    const Type& type = keys_[namesake.mapped()].field.type;
    source = {namesake.mapped(), type == key.field.type && comes_back_unchanged(type)};
  }
  for (const auto& [name, column] : unmatched) route.dropped.push_back(column);
  return route;
}

void LazyRows::emit(lua_State* state, const Keys& keys, const Route& route, NewRow out, std::size_t outlet) {
  const std::size_t row = latest_;
  const auto would_be_lost = [&](std::size_t column) {
    return !is_own(row, column) && !columns_[column].is_null(row);
  };
  const bool is_latest = is_lazy_ && rows_[row].table == lua_topointer(state, -1);
  if (!is_latest || std::ranges::any_of(route.dropped, would_be_lost)) {
    fill_row(state, keys, out, outlet);
    return;
  }

  const bool had_own_keys = rows_[row].has_own_keys;
  lua_Integer own_keys = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto& [column, is_copied] = route.sources[i];
    Builder& builder = out.builder(Output<>{i, outlet});
    const bool is_untouched = column && !is_own(row, *column);
    if (is_untouched && (is_copied || columns_[*column].is_null(row))) {
      builder.append_from(columns_[*column], row);
      continue;
    }
    if (is_untouched) {
      push_value(state, keys_[*column], columns_[*column], row);
    } else {
      keys[i].push(state);
      if (lua_rawget(state, -2) != LUA_TNIL) ++own_keys;
    }
    append_column(state, keys[i], builder);
    lua_pop(state, 1);
  }
  if (had_own_keys && count_keys(state) != own_keys) refuse_unknown_columns(state, keys);
}

}  // namespace weir::lua
