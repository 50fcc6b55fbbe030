// Rows that a script sees as plain tables, but whose values stay in their columns until it asks for them.
//
// Most scripts look at a few columns, and making the others into Lua's values and back would be most of the
// work. So a row starts as an empty table, whose metatable fetches what it lacks. Whatever could tell that
// from a plain table, such as `pairs` or `rawget`, first has fill_in() make it one. So does the end of its
// chunk, if the script has kept it.
#pragma once

#include <weir/fields.hpp>

#include "lua/keys.hpp"

namespace weir::lua {

/// Makes the value at `index` a plain table, if it is a lazy row.
void fill_in(lua_State* state, int index);

class LazyRows {
 public:
  /// The state keeps a pointer to this. `keys` are those of `columns`.
  LazyRows(lua_State* state, Keys keys, std::vector<Input<>> columns);
  LazyRows(const LazyRows&) = delete;
  LazyRows& operator=(const LazyRows&) = delete;

  /// Pushes a row. It is a plain table from the start where laziness doesn't pay.
  void push(lua_State* state, Row row);

  /// How the input's columns reach an output.
  struct Route {
    struct Source {
      std::optional<std::size_t> column;  // The input's of the same name.
      bool is_copied = false;             // Its values can be taken as they are.
    };
    std::vector<Source> sources;       // For each of the output's.
    std::vector<std::size_t> dropped;  // Those that have no namesake there.
  };
  Route route_to(const Keys& output) const;

  /// As fill_row(), for the table on top of the stack.
  void emit(lua_State* state, const Keys& keys, const Route& route, NewRow out, std::size_t outlet);

 private:
  friend void fill_in(lua_State* state, int index);

  struct Lazy {
    const void* table = nullptr;  // Null once it is plain.
    bool has_own_keys = false;
  };

  static int index(lua_State* state);
  static int new_index(lua_State* state);
  static LazyRows& owner(lua_State* state);
  static std::optional<std::size_t> named_column(lua_State* state);

  void begin_chunk(lua_State* state, Row first);
  void fill_in_kept_rows(lua_State* state);
  void fill_in_row(lua_State* state, int index, std::size_t row);
  std::size_t row_at(lua_State* state, int index) const;
  std::uint8_t& is_own(std::size_t row, std::size_t column) { return own_[row * keys_.size() + column]; }

  Keys keys_;
  std::vector<Input<>> inputs_;
  // In the registry.
  int metatable_ = LUA_NOREF;
  int tables_ = LUA_NOREF;  // The chunk's rows, which it doesn't keep alive.

  // Of the chunk.
  std::vector<Column> columns_;
  std::vector<Lazy> rows_;
  std::vector<std::uint8_t> own_;  // For each cell: whether the table has the say, even where it is nil.
  std::size_t latest_ = 0;
  std::size_t filled_in_ = 0;
  int plain_chunks_left_ = 0;
  bool is_lazy_ = false;
};

}  // namespace weir::lua
