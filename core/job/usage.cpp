#include "job/usage.hpp"

#include <weir/component.hpp>

#include "job/code_files.hpp"
#include "job/options.hpp"

namespace weir::core {
namespace {

[[noreturn]] void refuse_nameless(const Setting& written, const std::vector<std::string>& keys) {
  const std::string needed =
      keys.size() == 1 ? "an action is an object with the key \"action\""
                       : R"(a step is an object with the key "source", "transform" or "destination")";
  for (const auto& entry : written.items) {
    if (likely_meant(entry.key, keys))
      refuse(entry.key_place,
             mistake(needed + ", not " + quote(entry.key)).with_hint(suggest(entry.key, keys)));
  }
  refuse(written.place, mistake(needed));
}

/// Sets the role, and gives the value that names the component.
const Setting& find_role(Usage& usage, std::initializer_list<Role> roles) {
  std::vector<std::string> keys;
  const Setting* named = nullptr;
  for (const Role role : roles) {
    keys.push_back(name_of(role));
    const Setting* found = usage.written.find(keys.back());
    if (!found) continue;
    if (named)
      refuse(found->key_place, mistake("a step can't be both a " + named->key + " and a " + found->key));
    named = found;
    usage.info.role = role;
  }
  if (!named) refuse_nameless(usage.written, keys);
  return *named;
}

Substitution::Mode mode_for(const OptionInfo* option) {
  using Mode = Substitution::Mode;
  if (!option) return Mode::Option;
  if (option->is(WEIR_OPTION_CODE)) return Mode::Code;
  if (option->is(WEIR_OPTION_SECRET)) return Mode::Secret;
  return option->type == "json" ? Mode::Data : Mode::Option;
}

}  // namespace

const weir_component& Usage::load() const { return own ? own->raw() : load_component(*entry); }

Place Usage::place_of(std::string_view key) const {
  if (const Setting* value = written.find(key)) return value->place;
  // Such as "columns.total".
  const std::size_t dot = key.find('.');
  const Setting* outer = written.find(key.substr(0, dot));
  if (!outer) return written.place;
  const Setting* inner = outer->find(key.substr(dot + 1));
  return inner ? inner->place : outer->place;
}

std::string find_component(Usage& usage, std::initializer_list<Role> roles, const Job::Contents& job,
                           const Catalog& catalog, const Substitution& substitution) {
  const Setting& named = find_role(usage, roles);
  const bool is_own = named.form == Setting::Form::Number && named.place.line == 0 && !job.components.empty();
  if (is_own) {
    usage.own = job.components.at(std::stoul(named.text));
    usage.info = describe(usage.own->raw());
    return {};
  }
  std::string name = read_option(substitution.apply(named), {named.key, "text"}).text;
  usage.info.name = name.substr(name.rfind('/') + 1);
  try {
    usage.entry = &catalog.find(usage.info.role, name);
  } catch (Error& error) {
    refuse(named.place, std::move(error));
  }
  usage.info = *usage.entry->info;
  return name;
}

Setting read_usage_options(const Usage& usage, const Substitution& substitution) {
  const std::vector<std::string> others = host_keys(usage.info.role);
  Setting given = Setting::map();
  given.place = usage.written.place;
  Problems problems;
  for (const auto& entry : usage.written.items) {
    if (std::ranges::find(others, entry.key) != others.end()) continue;
    problems.attempt(entry.place, {}, [&] {
      given.items.push_back(substitution.apply(entry, mode_for(usage.info.option(entry.key))));
    });
  }
  problems.throw_if_any();
  read_code_files(given, usage.info);
  return read_options(given, usage.info.options, {others.begin() + 1, others.end()});
}

std::vector<std::string> host_keys(Role role) {
  switch (role) {
    case Role::Source:
      return {"source", "id", "host"};
    case Role::Transform:
      return {"transform", "id", "host", "from", "with"};
    case Role::Destination:
      return {"destination", "id", "host", "from", "batch"};
    default:
      return {"action"};
  }
}

}  // namespace weir::core
