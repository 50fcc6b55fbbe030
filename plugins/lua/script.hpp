// The transform `lua`.
#pragma once

#include <weir/description.hpp>
#include <weir/row_transform.hpp>

#include "lua/interpreter.hpp"
#include "lua/keys.hpp"
#include "lua/lazy_rows.hpp"

namespace weir::lua {

class Script final : public RowTransform {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  /// Runs the script's top level, which can have no effects, so that a missing `process` is a mistake.
  Script(const Options& options, Setup& setup);

  void process(Row row, Emitter& out) override;
  void finish(Emitter& out) override;

 private:
  struct Target {
    std::string name;
    Outlet outlet;
    Keys keys;
    LazyRows::Route route;
  };

  static int emit(lua_State* state);

  void declare_columns(lua_State* state, const Options& options, Setup& setup);
  void run_top_level(lua_State* state, std::string_view source);
  void call(lua_State* state, int arguments);
  void emit_from_stack(lua_State* state);
  const Target& target_named(lua_State* state, int index) const;
  void require_whole_rows() const;

  Interpreter interpreter_;
  std::optional<LazyRows> rows_;
  std::vector<Target> targets_;
  int process_ = LUA_NOREF;
  Emitter* out_ = nullptr;
  bool row_is_half_made_ = false;
};

}  // namespace weir::lua
