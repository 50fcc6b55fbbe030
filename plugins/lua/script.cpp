#include "lua/script.hpp"

#include <fmt/core.h>

#include <set>

#include "lua/from_lua.hpp"
#include "lua/sandbox.hpp"
#include "lua/to_lua.hpp"

namespace weir::lua {
namespace {

const char* source_option(const Options& options) { return options.has("file") ? "file" : "script"; }
std::string title_of(const Options& options) {
  return options.find<std::string>("file").value_or("the script");
}
std::uint64_t max_memory_of(const Options& options) { return options.get<Size>("max_memory").bytes; }

std::string source_of(const Options& options, Services services) {
  if (!options.has("file")) return options.get<std::string>("script");
  File file = for_option("file", [&] { return services.open(options.get<std::string>("file")); });
  std::string source;
  std::array<char, 4096> piece;
  for (bool ended = false; !ended;) {
    const File::Read read = file.read(piece.data(), piece.size());
    source.append(piece.data(), read.count);
    ended = read.ended;
    if (source.size() > max_memory_of(options)) throw mistake("the script is too long").in_option("file");
  }
  return source;
}

/// Runs `body` where there is no row to blame, so that what would be a bad row is `fault` instead.
template <class Body>
void without_row(Fault fault, Body body) {
  try {
    body();
  } catch (Error& error) {
    if (error.fault == Fault::BadRow) error.fault = fault;
    throw;
  }
}

template <class Body>
void before_rows(const Options& options, Body body) {
  for_option(source_option(options), [&] { without_row(Fault::Mistake, body); });
}

Schema parse_columns(const char* option, const TextMap& columns) {
  Schema schema;
  std::set<std::string_view> names;
  for (const auto& column : columns) {
    if (!names.insert(column.first).second) {
      throw mistake("the column " + quote(column.first) + " is named twice").in_option(option);
    }
    schema.push_back({column.first, for_option(option, [&] { return Type::parse(column.second); })});
  }
  return schema;
}

/// A script may put text in a column that held only nulls, which then no longer converts to anything.
Type settled(const Type& type) {
  if (type.kind() == Kind::List) return Type::list(settled(type.element()));
  if (type.kind() != Kind::Struct) return type.is_untyped() ? Type(Kind::Text) : type;
  Schema fields;
  for (const auto& field : type.fields()) fields.push_back({field.name, settled(field.type)});
  return Type::structure(std::move(fields));
}

Schema input_plus(Schema schema, const Schema& added) {
  for (auto& field : schema) field.type = settled(field.type);
  for (const auto& field : added) {
    const auto same = std::ranges::find(schema, field.name, &Field::name);
    if (same == schema.end()) {
      schema.push_back(field);
    } else {
      *same = field;
    }
  }
  return schema;
}

/// Each output's name and columns. The main one, if there is one, is first and has no name.
Map<Schema> outputs_of(const Options& options, const Schema& input) {
  Map<Schema> outputs;
  if (const auto columns = options.find<TextMap>("columns")) {
    if (columns->empty()) throw mistake("the output needs at least one column").in_option("columns");
    outputs.emplace_back("", parse_columns("columns", *columns));
  } else if (options.has("add") || !options.has("outputs")) {
    const Schema added = parse_columns("add", options.find<TextMap>("add").value_or(TextMap()));
    outputs.emplace_back("", input_plus(input, added));
  }
  for (const auto& [name, columns] : options.find<Map<TextMap>>("outputs").value_or(Map<TextMap>())) {
    if (name.empty()) throw mistake("an output needs a name").in_option("outputs");
    outputs.emplace_back(name, columns.empty() ? input_plus(input, {}) : parse_columns("outputs", columns));
  }
  if (outputs.empty()) throw mistake("there must be at least one output").in_option("outputs");
  return outputs;
}

}  // namespace

Description Script::describe() {
  return Description(
             "lua",
             "Runs a Lua script on each row.\n"
             "The script's `process(row)` may call `emit(row)` any number of times, and may return one "
             "more row. An optional `finish()` may emit too. Variables keep their values between rows, "
             "and the job's parameters are in `params`. A script reaches no file or process. A Lua "
             "error, a value that doesn't fit its column or a key that the output lacks makes a bad row.")
      .optional<std::string>("script", "The script, in Lua 5.4.")
      .code()
      .optional<std::string>("file", "A file that holds the script, in place of `script`.")
      .optional<TextMap>("add", "Columns, with their types, that the output has besides the input's.")
      .optional<TextMap>("columns", "All the output's columns, with their types, in place of the input's.")
      .optional<Map<TextMap>>(
          "outputs",
          "Named outputs with their columns, or with {} for the input's. `emit(row, \"name\")` "
          "picks one. The step then has a main output only with `add` or `columns`.")
      .option<Size>("max_memory", "The most memory that the script may take.", "512 MiB")
      .example(R"({"script": "local n = 0 function process(row) n = n + 1 row.number = n return row end",)"
               R"( "add": {"number": "int"}})")
      .reads_text();
}

void Script::check(const Options& options, Services services) {
  if (options.has("script") == options.has("file")) {
    throw mistake(R"(give one of the options "script" and "file")").in_option(source_option(options));
  }
  if (options.has("add") && options.has("columns")) {
    throw mistake(R"("add" can't be used with "columns", which lists every column)").in_option("add");
  }
  outputs_of(options, {});
  std::string source;
  try {
    source = source_of(options, services);
  } catch (const Error& error) {
    if (error.fault != Fault::Failure) throw;
    return;  // A `before` action may yet make the file. If none does, the constructor says so.
  }
  Interpreter interpreter(services, title_of(options), max_memory_of(options));
  before_rows(options,
              [&] { interpreter.protect([&](lua_State* state) { Interpreter::load(state, source); }); });
}

Script::Script(const Options& options, Setup& setup)
    : interpreter_(setup.services(), title_of(options), max_memory_of(options)) {
  const std::string source = source_of(options, setup.services());
  before_rows(options, [&] {
    interpreter_.protect([&](lua_State* state) {
      declare_columns(state, options, setup);
      run_top_level(state, source);
    });
  });
}

void Script::declare_columns(lua_State* state, const Options& options, Setup& setup) {
  std::vector<Input<>> inputs;
  for (const auto& field : setup.input_schema()) inputs.push_back(setup.input(field.name));
  rows_.emplace(state, make_keys(state, setup.input_schema()), std::move(inputs));
  setup.remove_main_output();
  for (const auto& [name, schema] : outputs_of(options, setup.input_schema())) {
    targets_.push_back({name, setup.add_output(name), make_keys(state, schema)});
    targets_.back().route = rows_->route_to(targets_.back().keys);
    setup.set_schema(schema, targets_.back().outlet);
  }
}

void Script::run_top_level(lua_State* state, std::string_view source) {
  open_sandbox(state);
  push_params(state, interpreter_.services().params());
  lua_setglobal(state, "params");
  lua_pushlightuserdata(state, this);
  lua_pushcclosure(state, Interpreter::guarded<emit>, 1);
  lua_setglobal(state, "emit");

  Interpreter::load(state, source);
  lua_call(state, 0, 0);
  if (lua_getglobal(state, "process") != LUA_TFUNCTION) {
    throw mistake(R"(the script defines no function "process")")
        .with_hint("it needs one that is not local, such as: function process(row) return row end");
  }
  process_ = luaL_ref(state, LUA_REGISTRYINDEX);
}

void Script::process(Row row, Emitter& out) {
  out_ = &out;
  interpreter_.protect([&](lua_State* state) {
    lua_rawgeti(state, LUA_REGISTRYINDEX, process_);
    rows_->push(state, row);
    call(state, 1);
  });
}

void Script::finish(Emitter& out) {
  out_ = &out;
  without_row(Fault::Failure, [&] {
    interpreter_.protect([&](lua_State* state) {
      lua_pushglobaltable(state);
      lua_pushliteral(state, "finish");
      const bool is_defined = lua_rawget(state, -2) != LUA_TNIL;
      lua_replace(state, 1);
      if (is_defined) call(state, 0);
    });
  });
}

/// Calls the function at the bottom of the stack, and emits what it returns.
void Script::call(lua_State* state, int arguments) {
  row_is_half_made_ = false;
  lua_call(state, arguments, 2);
  if (interpreter_.is_unwinding()) return;
  require_whole_rows();
  if (lua_toboolean(state, 1) && !is_null(lua_type(state, 1))) emit_from_stack(state);
}

int Script::emit(lua_State* state) {
  if (lua_gettop(state) > 2) throw bad_row("emit takes one row, and perhaps an output's name");
  static_cast<Script*>(lua_touserdata(state, lua_upvalueindex(1)))->emit_from_stack(state);
  return 0;
}

/// The stack holds a row, and perhaps an output's name.
void Script::emit_from_stack(lua_State* state) {
  if (!out_) throw bad_row("emit can be called only while process or finish runs");
  if (!lua_istable(state, 1)) {
    throw bad_row("a row is a table, not " + show(state, 1))
        .with_hint("return or emit one such as {name = value}");
  }
  const Target& target = target_named(state, 2);
  lua_settop(state, 1);
  require_whole_rows();
  row_is_half_made_ = true;
  rows_->emit(state, target.keys, target.route, out_->emit(target.outlet), target.outlet.index);
  row_is_half_made_ = false;
}

const Script::Target& Script::target_named(lua_State* state, int index) const {
  const bool is_named = !lua_isnoneornil(state, index);
  if (is_named && lua_type(state, index) != LUA_TSTRING) {
    throw bad_row("after a row comes an output's name, not " + show(state, index));
  }
  const std::string_view name = is_named ? string_at(state, index) : "";
  const auto found = std::ranges::find(targets_, name, &Target::name);
  if (found != targets_.end()) return *found;
  TextList names;
  for (const auto& target : targets_) {
    if (!target.name.empty()) names.push_back(target.name);
  }
  if (!name.empty()) throw bad_row("there is no output " + quote(name)).with_hint(suggest(name, names));
  throw bad_row("a row names no output")
      .with_hint(fmt::format(R"(write emit(row, {}), or give the step a main output with "add": {{}})",
                             quote(names.front())));
}

/// A row's __index may raise an error that the script then catches, or may itself call emit.
void Script::require_whole_rows() const {
  if (row_is_half_made_) throw bad_row("emit was interrupted in the middle of a row");
}

}  // namespace weir::lua
