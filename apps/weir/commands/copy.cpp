#include <weir/error.hpp>

#include <weir/inspect.hpp>
#include "commands/commands.hpp"
#include "endpoint.hpp"
#include "layout/json_layout.hpp"
#include "naming/snake.hpp"
#include "running.hpp"
#include "text/pieces.hpp"

namespace weir::app {
namespace {

bool wants_snake_case(const Arguments& arguments) {
  const auto style = arguments.text("names");
  if (style && *style != "snake") throw mistake("--names takes snake, not " + quote(*style));
  return style.has_value();
}

/// Whoever gives no mode may not expect a second copy to double the rows. A source that remembers doesn't.
void ask_for_appending_note(Endpoint& destination, const Endpoint& source, const Arguments& arguments) {
  const Setting* incremental = source.options.find("incremental");
  const bool remembers = (incremental && incremental->text != "false") || source.options.find("move_to") ||
                         source.options.find("cursor");
  if (remembers && !arguments.has("from-start")) return;
  const bool has_chosen = destination.options.find("mode") || destination.options.find("note_appending");
  if (!has_chosen && destination.found.info->option("note_appending"))
    destination.options.set("note_appending", true);
}

void name_table(Endpoint& destination, const Endpoint& source, const Arguments& arguments) {
  const OptionInfo* option = destination.found.info->option("table");
  if (!option || destination.options.find("table")) return;
  const std::string name = table_name_for(source);
  if (!name.empty()) {
    destination.options.set("table", wants_snake_case(arguments) ? snake_case(name) : name);
  } else if (option->is(WEIR_OPTION_REQUIRED)) {
    throw mistake("the source has no name to give the table").with_hint("add -o table=NAME");
  }
}

/// For a copy of many tables.
void name_tables_in_snake_case(Endpoint& destination) {
  for (const OptionInfo& option : destination.found.info->options) {
    const bool names_table = option.name == "table" || option.is(WEIR_OPTION_TABLE);
    if (names_table && !destination.options.find(option.name))
      destination.options.set(option.name, "{table}");
  }
  constexpr std::string_view mark = "{table}";
  for (Setting& option : destination.options.items) {
    std::string& text = option.text;
    for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at))
      text.replace(at, mark.size(), "{table:snake}");
  }
}

void remove_option(Endpoint& end, std::string_view name) {
  std::erase_if(end.options.items, [&](const Setting& option) { return option.key == name; });
}

/// Makes the destination's `table` stand for each of the tables, in the same schema. Gives the root's name.
std::string take_root_name(Endpoint& destination) {
  const Setting table = destination.options["table"];
  std::size_t start = 0;
  std::string name = table.text;
  const OptionInfo* option = destination.found.info->option("table");
  if (!option) {
    remove_option(destination, "table");  // Files take it too, for their {table}.
    return name;
  }
  if (option->is(WEIR_OPTION_QUALIFIED)) {
    name.clear();
    bool is_quoted = false;
    for (std::size_t i = 0; i < table.text.size(); ++i) {
      const char c = table.text[i];
      if (c == '"') is_quoted = !is_quoted;
      const bool is_doubled_quote = c == '"' && is_quoted && i > start;
      if (c != '"' || is_doubled_quote) name += c;
      if (c != '.' || is_quoted) continue;
      start = i + 1;
      name.clear();
    }
  }
  destination.options.set("table", table.text.substr(0, start) + "{table}");
  return name;
}

/// The options of the step `normalize`, which are given to the destination.
Setting take_normalize_options(Endpoint& destination, const Endpoint& source) {
  std::string name = "{table}";
  if (!source.options.find("tables")) {
    name = destination.options.find("table") ? take_root_name(destination) : table_name_for(source);
  }
  Setting options = Setting::map({{"id", "normalize"}, {"name", name.empty() ? "records" : name}});
  if (const Setting* key = destination.options.find("key")) options.set("key", *key);
  remove_option(destination, "key");
  return options;
}

void choose_tables(Endpoint& source, const Arguments& arguments) {
  for (const char* option : {"tables", "except"}) {
    const auto names = arguments.all(option);
    if (!names.empty()) source.set(option, joined(names, ","));
  }
}

void ask_for_changes(Endpoint& source, Endpoint& destination, const Arguments& arguments) {
  if (arguments.has("follow") && !arguments.has("changes")) throw mistake("--follow needs --changes");
  if (!arguments.has("changes")) return;
  for (const std::string flag : {"explode", "flatten", "normalize", "sort"}) {
    if (arguments.has(flag))
      throw mistake("--changes can't go with --" + flag +
                    ", whose rows would no longer be the table's changes");
  }
  if (!source.options.find("tables")) source.set("tables", "*");
  if (arguments.has("follow")) source.options.set("follow", true);
  const bool is_database = destination.found.info->option("key") && destination.found.info->option("mode");
  if (is_database && !destination.options.find("mode")) destination.options.set("mode", "changes");
}

/// Those flags that a job file has a key for go into it.
int print_job(const Host& host, Job job, const Arguments& arguments) {
  if (const auto rows = arguments.number("commit-rows", 1)) job.commit({{"rows", *rows}});
  if (const auto path = arguments.text("state")) job.state({{"path", *path}});
  print(indented_json(job_file_of(host, job)));
  return 0;
}

int copy(const Arguments& arguments) {
  const Host host(plugin_dirs(arguments));
  Endpoint source = source_given(host, arguments.operands()[0], arguments);
  choose_tables(source, arguments);
  Endpoint destination = destination_given(host, arguments.operands()[1], arguments);
  ask_for_changes(source, destination, arguments);
  const bool has_tables = source.options.find("tables") != nullptr;
  const bool normalizes = arguments.has("normalize");
  if (!has_tables) name_table(destination, source, arguments);
  const Setting normalizing = normalizes ? take_normalize_options(destination, source) : Setting();
  if ((has_tables || normalizes) && wants_snake_case(arguments)) name_tables_in_snake_case(destination);
  ask_for_appending_note(destination, source, arguments);

  Job job;
  job.source(source.component, source.options);
  for (const auto& column : arguments.all("explode")) job.transform("explode", {{"column", column}});
  if (arguments.has("flatten")) job.transform("flatten");
  if (wants_snake_case(arguments)) job.transform("rename", {{"style", "snake"}});
  for (const auto& [name, expression] : arguments.pairs("derive"))
    job.transform("derive", {{"columns", Setting::map({{name, expression}})}});
  for (const auto& condition : arguments.all("where")) job.transform("filter", {{"where", condition}});
  if (const auto columns = arguments.text("select")) {
    const char* of_changes = arguments.has("changes") ? ",_op,_lsn,_at,_old_key,_unchanged" : "";
    job.transform("select", {{"columns", Setting::word(*columns + of_changes)}});
  }
  if (const auto columns = arguments.text("sort")) job.transform("sort", {{"by", Setting::word(*columns)}});
  if (normalizes) {
    job.transform("normalize", normalizing);
    // The fields of structs and lists are columns only now.
    if (wants_snake_case(arguments)) {
      job.transform("rename", {{"id", "rename_fields"}, {"from", "normalize.*"}, {"style", "snake"}});
    } else {
      destination.options.set("from", "normalize.*");
    }
  }
  job.destination(destination.component, destination.options);
  return arguments.has("print-job") ? print_job(host, job, arguments) : run_job(host, job, arguments);
}

}  // namespace

Command copy_command() {
  return {
      "copy",
      {"FROM", "TO"},
      "Copies rows from one file or database to another.\n"
      "Each end is picked by its extension or its URL's scheme, and - is standard input or output. The "
      "transforms apply in the order in which they are listed here.",
      with_run_flags(with_state_flags(
          {from_flag,
           {"to", "DESTINATION", "The destination to use, where the name doesn't tell."},
           input_flag,
           {"output", "KEY=VALUE",
            "Sets an option of the destination, or its batch.max_size or batch.max_rows.", 'o', true},
           {"tables", "A,B*", "Copies each table, or each name of a file, that fits one of these.", 0, true},
           {"except", "A,B*", "Leaves these out of the tables.", 0, true},
           {"changes", "",
            "Keeps a live copy: the first run copies the tables, and each later one applies their changes."},
           {"follow", "", "With --changes: goes on applying them as they come."},
           {"explode", "COLUMN", "Makes a row of each element of a list.", 0, true},
           {"flatten", "", "Makes a column of each field of a struct."},
           {"names", "snake", "Names the columns and the tables in snake case: Order ID becomes order_id."},
           {"derive", "NAME=EXPR", "Adds a column, or replaces one.", 0, true},
           {"where", "EXPR", "Keeps the rows for which the expression is true.", 0, true},
           {"select", "A,B", "Keeps these columns, in this order."},
           {"sort", "A,B", "Sorts by these columns, each perhaps followed by desc."},
           {"normalize", "",
            "Makes a table of each list, and flattens structs. The destination's key is the records'."},
           {"print-job", "", "Prints the job that it would run, as a job file, and runs nothing."}})),
      {"weir copy orders.csv shop.db", "weir copy shop.db postgresql:///shop --tables '*'",
       "weir copy 'orders/*.jsonl' shop.db --explode items --flatten -o table=lines",
       "weir copy postgresql:///shop copy.db --tables '*' --changes --follow",
       "weir copy 'inbox/*.csv' shop.db -o table=orders -i incremental=true",
       "weir copy orders.csv - --to jsonl --where 'quantity > 1' -i types.zip=text"},
      copy};
}

}  // namespace weir::app
