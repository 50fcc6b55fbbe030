#include "job/parameters.hpp"

#include <fmt/core.h>

#include "job/json_reader.hpp"
#include "job/options.hpp"
#include "platform/system.hpp"

namespace weir::core {
namespace {

using Form = Setting::Form;

std::vector<std::string> keys_of(const Setting& map) {
  std::vector<std::string> keys;
  keys.reserve(map.items.size());
  for (const auto& item : map.items) keys.push_back(item.key);
  return keys;
}

/// A word from the command line takes the type of the parameter's default, and is text if there is none.
Setting like_default(const Setting& word, const Setting& fallback) {
  switch (fallback.form) {
    case Form::Boolean:
      return read_option(word, {fallback.key, "bool"});
    case Form::Array: {
      Setting list = read_option(word, {fallback.key, "list<text>"});
      Setting model = fallback.items.empty() ? Setting() : fallback.items.front();
      model.key = fallback.key;
      for (auto& item : list.items) item = like_default(Setting::word(item.text), model);
      return list;
    }
    case Form::Number:
    case Form::Object:
      try {
        if (Setting value = read_json(word.text); value.form == fallback.form) return value;
      } catch (const Problems&) {  // NOLINT(bugprone-empty-catch): the message below says it better.
      }
      throw mistake(
          fmt::format("the parameter {} takes {}, as its default is one, not {}", quote(fallback.key),
                      fallback.form == Form::Object ? "a JSON object" : "a number", quote(word.text)));
    default:
      return word.text;
  }
}

Setting value_of(const Setting& declared, const std::map<std::string, Setting>& given, Secrets& secrets) {
  if (const auto found = given.find(declared.key); found != given.end()) {
    return found->second.form == Form::Word ? like_default(found->second, declared) : found->second;
  }
  if (declared.form == Form::Null) {
    throw mistake("the parameter " + quote(declared.key) + " is required")
        .with_hint("add -p " + declared.key + "=VALUE");
  }
  return Substitution(Setting::map(), secrets).apply(declared, Substitution::Mode::Data);
}

std::string hint_for_unknown(const std::string& name, const std::vector<std::string>& known) {
  const auto is_count = [](const std::string& each) { return each.starts_with("steps."); };
  if (is_count(name) && std::ranges::none_of(known, is_count))
    return "the counts of rows are known only in \"after\"";
  if (name == "error") return "it is known only in \"on_error\"";
  if (known.empty()) return "declare it in \"params\", or write $${ for a literal ${";
  return suggest(name, known);
}

}  // namespace

Setting read_parameters(const Setting* declared, const std::map<std::string, Setting>& given,
                        Secrets& secrets) {
  const Setting none = Setting::map();
  if (!declared) declared = &none;
  if (declared->form != Form::Object)
    refuse(declared->place, mistake("\"params\" takes an object, not " + show(*declared)));
  Problems problems;
  for (const auto& [name, value] : given) {
    secrets.add_passwords_in(value.text);
    if (declared->find(name)) continue;
    problems.add(
        mistake("the job has no parameter " + quote(name)).with_hint(suggest(name, keys_of(*declared))), {});
  }
  Setting params = Setting::map();
  for (const auto& entry : declared->items) {
    problems.attempt(entry.key_place, {}, [&] { params.set(entry.key, value_of(entry, given, secrets)); });
  }
  problems.throw_if_any();
  return params;
}

Setting Substitution::apply(Setting value, Mode mode) const {
  for (auto& item : value.items) item = apply(std::move(item), mode);
  if (value.form == Form::String && value.place.line > 0) expand(value, mode);
  secrets_.add_passwords_in(value.text);
  if (value.key == "url") secrets_.add_signatures_in(value.text);
  if (mode == Mode::Secret) secrets_.add(value.text);
  return value;
}

void Substitution::expand(Setting& value, Mode mode) const {
  const std::string text = std::exchange(value.text, {});
  for (std::size_t at = 0; at < text.size();) {
    if (text.compare(at, 3, "$${") == 0) {
      value.text += "${";
      at += 3;
    } else if (text.compare(at, 2, "${") != 0) {
      value.text += text[at];
      ++at;
    } else {
      const std::size_t end = text.find('}', at);
      if (end == std::string::npos)
        refuse(value.place, mistake("${ is never closed").with_hint("write $${ for a literal ${"));
      Setting found = look_up(text.substr(at + 2, end - at - 2), value.place, mode);
      const bool is_nested = found.form == Form::Array || found.form == Form::Object;
      if (at == 0 && end + 1 == text.size()) {
        value.form = is_nested || mode == Mode::Data ? found.form : Form::Word;
        value.items = std::move(found.items);
      } else if (is_nested) {
        found.text = found.to_json();
      }
      value.text += found.text;
      at = end + 1;
    }
  }
}

Setting Substitution::look_up(const std::string& name, Place place, Mode mode) const {
  if (mode == Mode::Code) {
    const std::string param = name.starts_with("env.") ? name.substr(4) : name;
    refuse(place, mistake(fmt::format("${{{}}} can't be pasted into code", name))
                      .with_hint(fmt::format(
                          "a parameter is bound as a value: write :{0} in an expression or SQL, and "
                          "params.{0} in Lua",
                          param)));
  }
  std::optional<Setting> found;
  if (const auto extra = extra_.find(name); extra != extra_.end()) {
    found = extra->second;
  } else if (const Setting* param = params_.find(name)) {
    found = *param;
  } else if (name.starts_with("env.")) {
    const auto variable = environment(name.substr(4));
    if (!variable)
      refuse(place, mistake("the environment variable " + quote(name.substr(4)) + " is not set"));
    found = *variable;
  } else {
    std::vector<std::string> known = keys_of(params_);
    for (const auto& entry : extra_) known.push_back(entry.first);
    refuse(place, mistake("there is no parameter " + quote(name)).with_hint(hint_for_unknown(name, known)));
  }
  if (mode == Mode::Secret) secrets_.add(found->text);
  return *found;
}

}  // namespace weir::core
