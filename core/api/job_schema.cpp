// In draft 7 of JSON Schema, which is the one that editors know best.
#include <weir/host.hpp>
#include <weir/plugins.hpp>

#include "job/spec.hpp"

namespace weir {
namespace json_schema {
namespace {

Setting object(Settings entries) { return Setting::map(entries); }
Setting of_type(const char* type) { return object({{"type", type}}); }
Setting any_of(std::vector<Setting> schemas) {
  return object({{"anyOf", Setting::list(std::move(schemas))}});
}
Setting one_word_of(const std::vector<std::string>& words) {
  return object({{"enum", Setting::list({words.begin(), words.end()})}});
}
Setting defined(const std::string& name) { return object({{"$ref", "#/definitions/" + name}}); }
Setting closed(Setting properties) {
  return object({{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}});
}

Setting value_schema(std::string_view type, const std::vector<std::string>& choices) {
  if (type == "json") return object({});
  std::vector<Setting> forms;
  if (type == "paths" || type.starts_with("list<")) {
    const Setting item = value_schema(type == "paths" ? "text" : type.substr(5, type.size() - 6), choices);
    return any_of({object({{"type", "array"}, {"items", item}}), item});
  }
  if (type == "object") return of_type("object");
  if (type == "text" && choices.empty()) return of_type("string");
  if (type.starts_with("map<")) {
    forms.push_back(
        object({{"type", "object"},
                {"additionalProperties", value_schema(type.substr(4, type.size() - 5), choices)}}));
  } else if (!choices.empty()) {
    forms.push_back(one_word_of(choices));
  }
  if (type == "bool") forms.push_back(of_type("boolean"));
  if (type == "int") forms.push_back(of_type("integer"));
  if (type == "float") forms.push_back(of_type("number"));
  forms.push_back(defined(type == "size" ? "size" : "parameter"));
  return any_of(std::move(forms));
}

/// The options of a component, or of a group such as `batch`.
Setting options_schema(const std::vector<OptionInfo>& options) {
  Setting schema = closed(Setting::map());
  Setting required = Setting::list({});
  for (const auto& option : options) {
    Setting value = value_schema(option.type, option.choices);
    if (option.is(WEIR_OPTION_BY_COLUMN))
      value = any_of({value, value_schema("map<" + option.type + ">", option.choices)});
    const bool may_be_in_file =
        std::ranges::find(options, option.name + "_file", &OptionInfo::name) != options.end();
    if (option.is(WEIR_OPTION_REQUIRED) && !option.default_value && may_be_in_file) {
      schema.set("anyOf", Setting::list({object({{"required", Setting::list({option.name})}}),
                                         object({{"required", Setting::list({option.name + "_file"})}})}));
    } else if (option.is(WEIR_OPTION_REQUIRED) && !option.default_value) {
      required.items.emplace_back(option.name);
    } else {
      value = any_of({value, of_type("null")});
    }
    value.set("description", option.full_help());
    schema["properties"].set(option.name, value);
  }
  if (!required.items.empty()) schema.set("required", required);
  return schema;
}

Setting described(Setting schema, const char* help) {
  schema.set("description", help);
  return schema;
}

Setting host_key_schema(const std::string& key) {
  if (key == "id") return described(of_type("string"), "The step's name. The default is its component's.");
  if (key == "from")
    return described(value_schema("list<text>", {}),
                     "The steps to read, each as ID or ID.OUTPUT. The default is the one above.");
  if (key == "with") return described(value_schema("map<text>", {}), "Side inputs: a step for each name.");
  if (key == "batch") return described(options_schema(core::batch_options), "The caps on a batch.");
  if (key == "host") return described(options_schema(core::host_options), "How the host runs the step.");
  return object({});
}

/// A step or an action of one kind. The component that it names decides which other keys it may have.
Setting kind_schema(const core::Catalog& catalog, Role role) {
  const std::string kind = name_of(role);
  std::vector<Setting> names{defined("parameter")};
  Setting rules = Setting::list({});
  for (const auto& entry : catalog.entries()) {
    if (entry.info->role != role) continue;
    std::vector<std::string> spellings{entry.full_name()};
    if (!entry.hidden_by) spellings.insert(spellings.begin(), entry.info->name);
    names.push_back(described(one_word_of(spellings), entry.info->help.c_str()));
    Setting options = options_schema(entry.info->options);
    for (const auto& key : core::host_keys(role))
      options["properties"].set(key, key == kind ? object({}) : defined(key));
    rules.items.push_back(object({{"if", object({{"properties", object({{kind, one_word_of(spellings)}})},
                                                 {"required", Setting::list({kind})}})},
                                  {"then", options}}));
  }
  Setting schema = object({{"type", "object"},
                           {"properties", object({{kind, any_of(names)}})},
                           {"required", Setting::list({kind})}});
  if (!rules.items.empty()) schema.set("allOf", rules);
  return schema;
}

Setting step_schema() {
  Setting step = object({{"type", "object"}, {"oneOf", Setting::list({})}});
  for (const char* kind : {"source", "transform", "destination"}) {
    step["oneOf"].items.push_back(object({{"required", Setting::list({kind})}}));
    step["dependencies"].set(kind, defined(kind));
    step["properties"].set(kind, of_type("string"));
  }
  return step;
}

Setting definitions(const core::Catalog& catalog) {
  Setting all = object(
      {{"parameter", object({{"type", "string"}, {"pattern", R"(\$\{[^}]+\})"}})},
       {"size",
        any_of({object({{"type", "number"}, {"minimum", 1}}),
                object({{"type", "string"}, {"pattern", R"(^\s*[0-9.]+\s*([kKmMgGtT][iI]?)?[bB]?\s*$)"}}),
                defined("parameter")})}});
  for (const Role role : {Role::Source, Role::Transform, Role::Destination, Role::Action}) {
    for (const auto& key : core::host_keys(role))
      all.set(key, key == name_of(role) ? kind_schema(catalog, role) : host_key_schema(key));
  }
  return all;
}

Setting whole_schema(const core::Catalog& catalog) {
  const auto actions = [](const char* help) {
    return described(object({{"type", "array"}, {"items", defined("action")}}), help);
  };
  const Setting job = closed(object({
      {"$schema", of_type("string")},
      {"params", described(of_type("object"), "Each parameter's default. Null makes one required.")},
      {"before", actions("Run before any source is opened.")},
      {"steps", object({{"type", "array"}, {"minItems", 1}, {"items", step_schema()}})},
      {"after", actions("Run once every destination has committed.")},
      {"on_error", actions("Run after a failure or a signal.")},
      {"commit",
       described(options_schema(core::commit_options), "How often to commit before the input ends.")},
      {"state", described(options_schema(core::state_options), "Where the sources keep what they remember.")},
  }));
  Setting schema = object({{"$schema", "http://json-schema.org/draft-07/schema#"},
                           {"title", "A weir job"},
                           {"allowComments", true},
                           {"allowTrailingCommas", true},
                           {"required", Setting::list({"steps"})}});
  schema.items.insert(schema.items.end(), job.items.begin(), job.items.end());
  schema.set("definitions", definitions(catalog));
  return schema;
}

}  // namespace
}  // namespace json_schema

Setting job_schema(const Host& host) { return json_schema::whole_schema(host.catalog()); }

}  // namespace weir
