#include "job/options.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "job/json_reader.hpp"
#include "text/number_text.hpp"
#include "text/pieces.hpp"
#include "text/size_text.hpp"

namespace weir::core {
namespace {

using Form = Setting::Form;

class OptionReader {
 public:
  explicit OptionReader(const OptionInfo& option) : option_(option) {}

  Setting read(const Setting& value, std::string_view type) const {
    Setting result = convert(value, type);
    result.key = value.key;
    result.place = value.place;
    result.key_place = value.key_place;
    return result;
  }

 private:
  Setting convert(const Setting& value, std::string_view type) const {
    if (type == "paths") return list(value, "text", false);
    if (type.starts_with("list<")) return list(value, type.substr(5, type.size() - 6), true);
    if (type.starts_with("map<")) return map(value, type.substr(4, type.size() - 5));
    const bool is_scalar = type != "json" && type != "object";
    const bool is_respelt = type == "text" ? value.form != Form::String : value.form == Form::String;
    if (is_scalar && is_respelt && !value.plain.empty()) return convert(as_word(value, type), type);
    if (type == "object") return object(value);
    if (type == "json") return (value.form == Form::Word ? json_in(value) : value).to_json();
    const bool is_text = value.form == Form::String || value.form == Form::Word;
    if (is_text && std::ranges::find(option_.choices, value.text) != option_.choices.end()) return value.text;
    if (type == "text") return text(value, is_text);
    if (type == "bool") return boolean(value);
    if (type == "size") return size(value, is_text);
    return number(value, type == "int");
  }

  /// A plain scalar of YAML's. Text may have had a parameter put into it.
  static Setting as_word(const Setting& value, std::string_view type) {
    Setting word = Setting::word(type == "text" ? value.plain : value.text);
    word.place = value.place;
    return word;
  }

  Setting text(const Setting& value, bool is_text) const {
    if (!is_text) refuse_value(value, "text", value.items.empty() ? "put it in double quotes" : "");
    if (!option_.choices.empty()) {
      refuse_value(value, fmt::format("one of {}", joined(option_.choices, ", ")),
                   suggest(value.text, option_.choices));
    }
    if (utf8_prefix(value.text) != value.text.size() && option_.name != "path") refuse_value(value, "UTF-8");
    return value.text;
  }

  Setting boolean(const Setting& value) const {
    const auto truth =
        value.form == Form::Boolean || value.form == Form::Word ? parse_bool(value.text) : std::nullopt;
    if (!truth) refuse_value(value, "true or false");
    return *truth;
  }

  Setting size(const Setting& value, bool is_text) const {
    const auto bytes = is_text || value.form == Form::Number ? parse_size(value.text) : std::nullopt;
    if (!bytes) refuse_value(value, "a size of at least one byte", size_hint);
    return *bytes;
  }

  Setting number(const Setting& value, bool whole) const {
    if (value.form == Form::Number || value.form == Form::Word) {
      if (const auto integer = parse_int(value.text)) return *integer;
      const auto real = parse_float(value.text);
      if (real && !whole && std::isfinite(*real)) return *real;
    }
    std::string wanted = whole ? "a whole number" : "a number";
    for (const auto& choice : option_.choices) wanted += " or " + quote(choice);
    refuse_value(value, wanted);
  }

  Setting list(const Setting& value, std::string_view item_type, bool splits) const {
    Setting result = Setting::list({});
    if (value.form == Form::Array) {
      for (const auto& item : value.items) result.items.push_back(read(item, item_type));
    } else if (value.form == Form::Word && splits) {
      for (std::size_t begin = 0, end = 0; begin <= value.text.size(); begin = end + 1) {
        end = std::min(value.text.find(',', begin), value.text.size());
        Setting item = Setting::word(value.text.substr(begin, end - begin));
        item.place = value.place;
        result.items.push_back(read(item, item_type));
      }
    } else {
      if (value.form == Form::Object && !item_type.starts_with("map<")) refuse_value(value, "a list");
      result.items.push_back(read(value, item_type));
    }
    return result;
  }

  Setting map(const Setting& value, std::string_view item_type) const {
    if (value.form == Form::Word && value.text.starts_with('{')) return map(json_in(value), item_type);
    if (value.form != Form::Object) {
      refuse_value(value, "an object",
                   value.form == Form::Word ? "write " + option_.name + ".KEY=VALUE for each entry" : "");
    }
    Setting result = Setting::map();
    for (const auto& item : value.items) result.items.push_back(read(item, item_type));
    return result;
  }

  /// Its entries are for others to read.
  Setting object(const Setting& value) const {
    if (value.form == Form::Word && value.text.starts_with('{')) return json_in(value);
    if (value.form == Form::Object) return value;
    refuse(value.place,
           mistake(quote(option_.name) + " takes an object")
               .with_hint("on the command line, write " + option_.name + ".KEY=VALUE for each entry"));
  }

  Setting json_in(const Setting& word) const {
    try {
      return placed(read_json(word.text), word.place);
    } catch (const Problems& problems) {
      refuse_value(word, "JSON", problems.what());
    }
  }

  static Setting placed(Setting value, Place place) {
    value.place = place;
    value.key_place = place;
    for (auto& item : value.items) item = placed(std::move(item), place);
    return value;
  }

  [[noreturn]] void refuse_value(const Setting& value, std::string_view wanted,
                                 std::string_view hint = {}) const {
    const std::string found = option_.is(WEIR_OPTION_SECRET) ? "" : ", not " + show(value);
    refuse(value.place,
           mistake(fmt::format("{} takes {}{}", quote(option_.name), wanted, found)).with_hint(hint));
  }

  const OptionInfo& option_;
};

/// A word that merely starts with a brace may be a value by itself, such as the null marker {}.
bool starts_an_object(std::string_view word) {
  const std::size_t key = word.find_first_not_of(" \t\r\n", 1);
  return word.starts_with('{') && key != std::string_view::npos && word[key] == '"';
}

/// For `key`, which is the name of an option that may be given by column, and perhaps a dot and a column.
void set_by_column(Setting& options, const std::string& name, std::string_view key, std::string value) {
  const bool names_column = key.size() > name.size();
  const Setting* given = options.find(name);
  Setting word = Setting::word(std::move(value));
  const bool clashes = given && (given->form == Form::Object) != names_column;
  // Then both are kept for read_options() to refuse, so that neither is dropped unseen.
  Setting& option = clashes ? options.items.emplace_back() : options[name];
  if (names_column) {
    option.set(key.substr(name.size() + 1), std::move(word));
  } else {
    option = std::move(word);
  }
  option.key = name;
}

}  // namespace

std::string show(const Setting& value) {
  switch (value.form) {
    case Form::Null:
      return "null";
    case Form::String:
      return "the text " + quote(value.text);
    case Form::Word:
      return quote(value.text);
    case Form::Array:
      return "a list";
    case Form::Object:
      return "an object";
    default:
      return value.text;
  }
}

Setting read_option(const Setting& value, const OptionInfo& option) {
  const bool is_object =
      value.form == Form::Object || (value.form == Form::Word && starts_an_object(value.text));
  const bool is_by_column = option.is(WEIR_OPTION_BY_COLUMN) && is_object;
  return OptionReader(option).read(value, is_by_column ? "map<" + option.type + ">" : option.type);
}

void set_dotted(Setting& options, const ComponentInfo& info, std::string_view key, std::string value) {
  constexpr std::string_view map_of = "map<";
  const OptionInfo* option = info.option(key.substr(0, key.find('.')));
  if (option && option->is(WEIR_OPTION_BY_COLUMN)) {
    set_by_column(options, option->name, key, std::move(value));
    return;
  }
  // Any other key may be one of the host's maps, such as batch.
  std::string_view type = option ? std::string_view(option->type) : map_of;
  if (type == "object") type = "map<map<text>>";
  Setting* map = &options;
  while (type.starts_with(map_of)) {
    const std::size_t dot = key.find('.');
    if (dot == std::string_view::npos) break;
    map = &(*map)[key.substr(0, dot)];
    key.remove_prefix(dot + 1);
    type.remove_prefix(map_of.size());
  }
  map->set(key, Setting::word(std::move(value)));
}

Setting read_options(const Setting& given, std::span<const OptionInfo> declared,
                     const std::vector<std::string>& also_known) {
  if (given.form != Form::Object)
    refuse(given.place, mistake(quote(given.key) + " takes an object, not " + show(given)));
  std::vector<std::string> known;
  for (const auto& option : declared) known.push_back(option.name);
  known.insert(known.end(), also_known.begin(), also_known.end());

  Problems problems;
  std::set<std::string> misspelt;  // These are not also missing: one mistake gets one message.
  Setting options = Setting::map();
  options.place = given.place;
  for (const auto& entry : given.items) {
    const auto option = std::ranges::find(declared, entry.key, &OptionInfo::name);
    if (option == declared.end()) {
      problems.add(mistake("there is no option " + quote(entry.key)).with_hint(suggest(entry.key, known)),
                   entry.key_place);
      if (const auto meant = likely_meant(entry.key, known)) misspelt.insert(*meant);
    } else if (option->is(WEIR_OPTION_BY_COLUMN) && given.find(entry.key) != &entry) {
      problems.add(mistake(quote(entry.key) + " is given both for every column and by column")
                       .with_hint("give one value, or one for each column that needs it"),
                   entry.key_place);
    } else if (entry.form != Form::Null) {
      problems.attempt(entry.place, {}, [&] { options.items.push_back(read_option(entry, *option)); });
    }
  }
  for (const auto& option : declared) {
    if (const Setting* entry = given.find(option.name); entry && entry->form != Form::Null) continue;
    if (option.default_value) {
      options.set(option.name, read_option(Setting::word(*option.default_value), option));
    } else if (option.is(WEIR_OPTION_REQUIRED) && !misspelt.contains(option.name)) {
      problems.add(mistake("the option " + quote(option.name) + " is missing").with_hint(option.help),
                   given.place);
    }
  }
  problems.throw_if_any();
  return options;
}

}  // namespace weir::core
