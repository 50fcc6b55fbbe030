#include "job/templates.hpp"

#include <fmt/core.h>

#include "loading/plugin_info.hpp"

namespace weir::core {
namespace {

bool is_given(const Usage& step, std::string_view option) {
  const Setting* value = step.written.find(option);
  return value && value->form != Setting::Form::Null;
}

void give_defaults(StepSpec& destination, bool reads_a_table) {
  for (const auto& option : destination.info.options) {
    if (is_given(destination, option.name)) continue;
    const bool is_table =
        &option == table_option_of(destination.info) && option.type == "text" && !option.default_value;
    if (is_table && destination.is_template) destination.written.set(option.name, "{table}");
    if (option.is(WEIR_OPTION_KEY) && reads_a_table) destination.written.set(option.name, Setting::list({}));
  }
}

void warn_of_placeholder(const StepSpec& destination, std::vector<std::string>& warnings) {
  for (const char* option : {"path", "table"}) {
    const Setting* value = destination.options.find(option);
    if (!value || value->text.find("{table}") == std::string::npos) continue;
    warnings.push_back(fmt::format(R"({} keeps {{table}} in its "{}" as it is, since it reads no "ID.*" )"
                                   R"(and no source with "tables")",
                                   destination.subject, option));
  }
}

}  // namespace

bool lists_tables(const Usage& step) {
  return is_hosts_option(step.info, "tables") && is_given(step, "tables");
}

// The wiring may have a cycle, so this goes round until nothing changes.
void mark_templates(std::vector<StepSpec>& steps) {
  std::vector<bool> reads_a_table(steps.size());
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      for (const Link& link : steps[i].links) {
        const StepSpec& above = steps[link.step];
        const bool fans_out =
            link.every_output || above.is_template || (lists_tables(above) && link.output.empty());
        const bool brings_table = fans_out || lists_tables(above) || reads_a_table[link.step];
        if ((fans_out && !steps[i].is_template) || (brings_table && !reads_a_table[i])) has_changed = true;
        if (fans_out) steps[i].is_template = true;
        if (brings_table) reads_a_table[i] = true;
      }
    }
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].info.role == Role::Destination) give_defaults(steps[i], reads_a_table[i]);
  }
}

void check_table_options(const StepSpec& step, std::vector<std::string>& warnings) {
  if (step.info.role == Role::Destination && !step.is_template) warn_of_placeholder(step, warnings);
  if (!is_hosts_option(step.info, "tables")) return;
  if (!lists_tables(step)) {
    if (!is_given(step, "except")) return;
    refuse(step.place_of("except"),
           mistake(R"("except" needs "tables")").with_hint(R"("tables": ["*"] chooses all the others)"));
  }
  const Setting* tables = step.options.find("tables");
  if (tables && tables->items.empty()) refuse(tables->place, mistake(R"("tables" names no table)"));
  const OptionInfo* table = table_option_of(step.info);
  if (!step.info.is(WEIR_TABLES) || !table) return;
  for (const char* option : {table->name.c_str(), "query", "query_file"}) {
    if (!is_given(step, option)) continue;
    refuse(step.place_of(option), mistake(fmt::format(R"("tables" and "{}" can't both be given)", option)));
  }
}

}  // namespace weir::core
