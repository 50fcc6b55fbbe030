#include "loading/plugin_info.hpp"

#include <fmt/core.h>
#include <weir/abi.h>

#include <weir/error.hpp>

#include "loading/abi_sizes.hpp"

namespace weir::core {
namespace {

/// Among an option's flags, and far from those of the ABI.
constexpr std::uint32_t added_by_host = 1U << 31U;
/// The same among a component's.
constexpr std::uint32_t lists_folders = 1U << 31U;

std::string text_of(const char* text) {
  std::string copy = text ? text : "";
  if (utf8_prefix(copy) != copy.size()) throw failure(quote(copy) + " in its description is not UTF-8");
  return copy;
}

std::vector<std::string> words_of(const char* const* words) {
  std::vector<std::string> list;
  for (; words && *words; ++words) list.push_back(text_of(*words));
  return list;
}

std::string name_from(const char* text, std::string_view what) {
  std::string name = text_of(text);
  if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw failure(fmt::format("{} is named {}, not with lower-case letters, digits and underscores", what,
                              quote(name)));
  }
  return name;
}

bool is_option_type(std::string_view type) {
  for (const std::string_view outer : {"list<", "map<"}) {
    if (type.starts_with(outer) && type.ends_with('>')) {
      return is_option_type(type.substr(outer.size(), type.size() - outer.size() - 1));
    }
  }
  return type == "bool" || type == "int" || type == "float" || type == "text" || type == "size" ||
         type == "json";
}

bool has_required_functions(const weir_component& component) {
  if (!component.create || !component.destroy) return false;
  switch (component.kind) {
    case WEIR_SOURCE: {
      const auto table = read_struct<weir_source>(component.table);
      return table && table->open && table->next_split && table->read;
    }
    case WEIR_TRANSFORM: {
      const auto table = read_struct<weir_transform>(component.table);
      return table && table->bind && table->process;
    }
    case WEIR_DESTINATION: {
      const auto table = read_struct<weir_destination>(component.table);
      return table && table->bind && table->write;
    }
    case WEIR_FILE_SYSTEM: {
      const auto table = read_struct<weir_file_system>(component.table);
      if (!table || !table->stat || !table->read) return false;
      if (table->hand_over && !(table->create && table->commit_ticket && table->abort_ticket)) return false;
      return !table->create ||
             (table->write && table->finish && table->commit && table->free_upload && table->remove);
    }
    default: {
      const auto table = read_struct<weir_action>(component.table);
      return component.kind == WEIR_ACTION && table && table->run;
    }
  }
}

OptionInfo encoding_option() {
  return {"encoding", "text", "The text's encoding where that is not UTF-8, such as windows-1252 or utf-16.",
          added_by_host};
}

std::vector<OptionInfo> options_for_later_nights() {
  OptionInfo on_change{"on_change", "text",
                       "What to do with a file whose loaded content has changed. By default, fail.",
                       added_by_host};
  on_change.choices = {"fail", "reload", "skip"};
  OptionInfo if_none{"if_none", "text",
                     "What to do where a path matches nothing. By default fail, but ok with incremental.",
                     added_by_host};
  if_none.choices = {"fail", "ok"};
  return {{"incremental", "bool",
           "Reads only the files, and the ends of files, that no earlier run committed.", added_by_host},
          on_change,
          {"min_age", "float", "Leaves files that changed in the last so many seconds for the next run.",
           added_by_host},
          {"move_to", "text", "A folder to move each file into once its rows are committed.", added_by_host},
          if_none};
}

std::vector<OptionInfo> options_added_to(const ComponentInfo& component) {
  std::vector<OptionInfo> options;
  if (component.is(WEIR_FILES) && component.role == Role::Source) {
    options.push_back(
        {"path", "paths",
         "A file, a glob, a folder, a URL, - for standard input, or a list of them. They are read in sorted "
         "order.",
         WEIR_OPTION_REQUIRED});
    options.push_back({"filename", "text", "Adds a column of this name, with the path of each row's file."});
  }
  if (component.is(WEIR_FILES) && component.role == Role::Destination) {
    options.push_back({"path", "text",
                       "The file, its URL, or - for standard output. With {batch} in it, a file for each "
                       "batch; with {shard}, one for each shard of a plan.",
                       WEIR_OPTION_REQUIRED});
    options.push_back(
        {"mode", "text",
         component.is(WEIR_APPENDS)
             ? "Whether to replace the file, which is the default, or to add to it. With {batch}, "
               "replace removes the files of an earlier run."
             : "With {batch}, replace removes the files of an earlier run."});
    options.back().choices = {"replace"};
    if (component.is(WEIR_APPENDS)) options.back().choices.emplace_back("append");
  }
  if (component.is(WEIR_TEXT)) options.push_back(encoding_option());
  for (auto& option : options) option.flags |= added_by_host;
  return options;
}

/// The first version of the ABI left these names free, so a component's own option of the name wins.
void add_later_options(ComponentInfo& component) {
  const auto add = [&](OptionInfo option) {
    if (component.option(option.name)) return;
    const auto is_own = [](const OptionInfo& other) { return !other.is(added_by_host); };
    component.options.insert(std::ranges::find_if(component.options, is_own), std::move(option));
  };
  for (const std::string name : {"query", "sql"}) {
    const OptionInfo* code = component.option(name);
    if (!code || code->type != "text" || component.option(name + "_file")) continue;
    const auto after = component.options.begin() + (code - component.options.data()) + 1;
    component.options.insert(after, {name + "_file", "text",
                                     "A file that holds the `" + name + "`, in place of it.", added_by_host});
  }
  const bool has_tables = component.is(WEIR_TABLES) || component.is(WEIR_FILES);
  if (component.role == Role::Source && has_tables && !component.option("tables") &&
      !component.option("except")) {
    add({"tables", "list<text>",
         !component.is(WEIR_TABLES)
             ? "Makes a table of the files with one name, less the extension, and an output of each that "
               "fits "
               "one of these names or patterns."
             : "Names or patterns of tables, each of which is an output. A pattern leaves out views.",
         added_by_host});
    add({"except", "list<text>", "Names or patterns to leave out of `tables`.", added_by_host});
  }
  if (!component.is(WEIR_FILES)) return;
  add({"storage", "object", "The options of the file system, where `path` is a URL.", added_by_host});
  if (component.role == Role::Source) {
    add({"partitions", "bool",
         "Adds a column for each folder named as year=2025. By default, only where the path is a folder.",
         added_by_host});
    for (auto& option : options_for_later_nights()) add(std::move(option));
  }
  if (component.role != Role::Destination) return;
  add({"partition_by", "list<text>",
       "Columns that stand in `path` as {name}, for a file for each of their values.", added_by_host});
  if (component.is(WEIR_APPENDS)) add(encoding_option());
}

void add_option(ComponentInfo& component, const weir_option& raw) {
  if (raw.size < least_size<weir_option>)
    throw failure("an option of " + quote(component.name) + " has too small a size");
  OptionInfo option{name_from(raw.name, "an option"), text_of(raw.type), text_of(raw.help),
                    raw.flags & ~added_by_host};
  if (raw.default_value) option.default_value = text_of(raw.default_value);
  option.choices = words_of(raw.choices);
  const auto refuse = [&](std::string_view why) {
    throw failure(fmt::format("the option {} of {} {}", quote(option.name), quote(component.name), why));
  };
  if (!is_option_type(option.type)) refuse("has the unknown type " + quote(option.type));
  if (component.option(option.name)) refuse("is declared twice, or is one that the host adds");
  for (const std::string_view key :
       {"id", "from", "with", "batch", "host", "source", "transform", "destination", "action"}) {
    if (option.name == key) refuse("has a name that belongs to the host");
  }
  component.options.push_back(std::move(option));
}

}  // namespace

bool is_hosts_option(const ComponentInfo& component, std::string_view name) {
  const OptionInfo* option = component.option(name);
  return option && option->is(added_by_host);
}

bool can_list(const ComponentInfo& file_system) { return file_system.is(lists_folders); }

const OptionInfo* table_option_of(const ComponentInfo& component) {
  for (const OptionInfo& option : component.options) {
    if (option.is(WEIR_OPTION_TABLE)) return &option;
  }
  return component.option("table");
}

ComponentInfo describe(const weir_component& component) {
  if (component.size < least_size<weir_component>) throw failure("a component has too small a size");
  ComponentInfo info{static_cast<Role>(component.kind), component.flags,
                     name_from(component.name, "a component"), text_of(component.help),
                     text_of(component.example)};
  if (!has_required_functions(component)) {
    throw failure("the component " + quote(info.name) +
                  " is of no known kind, or lacks a function that its kind needs");
  }
  if (info.role == Role::FileSystem) {
    info.flags &= ~lists_folders;
    if (read_struct<weir_file_system>(component.table).value().list) info.flags |= lists_folders;
  }
  info.options = options_added_to(info);
  for (const auto* option = component.options; option && *option; ++option) add_option(info, **option);
  add_later_options(info);
  info.extensions = words_of(component.extensions);
  info.schemes = words_of(component.schemes);
  return info;
}

PluginInfo describe(const weir_plugin& plugin) {
  if (plugin.abi_major != WEIR_ABI_MAJOR || plugin.abi_minor > WEIR_ABI_MINOR ||
      plugin.type_set > WEIR_TYPE_SET) {
    throw failure(
        fmt::format("it was built for {} SDK: ABI {}.{} with type set {}, where this weir has {}.{} with {}",
                    plugin.abi_major < WEIR_ABI_MAJOR ? "an older" : "a newer", plugin.abi_major,
                    plugin.abi_minor, plugin.type_set, WEIR_ABI_MAJOR, WEIR_ABI_MINOR, WEIR_TYPE_SET));
  }
  if (plugin.size < least_size<weir_plugin>) throw failure("its weir_plugin has too small a size");
  PluginInfo info{text_of(plugin.name), text_of(plugin.version)};
  if (info.name.empty() || info.name.find('/') != std::string::npos)
    throw failure("its name is empty or has a slash");
  for (const auto* component = plugin.components; component && *component; ++component) {
    info.components.push_back(describe(**component));
  }
  return info;
}

}  // namespace weir::core
