#include <fmt/core.h>

#include <algorithm>

#include "command.hpp"
#include "layout/json_layout.hpp"
#include "layout/text_layout.hpp"
#include "reference/reference.hpp"
#include "text/pieces.hpp"

namespace weir::app::reference {
namespace {

/// Outside backquotes, nothing in it is taken for HTML, a link or emphasis.
std::string prose(std::string_view text) {
  std::string out;
  bool is_code = false;
  for (const char c : text) {
    if (c == '`') is_code = !is_code;
    if (!is_code && std::string_view("<*[\\").find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

std::string table_row(std::initializer_list<std::string> cells) {
  std::string out = "|";
  for (const auto& cell : cells) {
    out += ' ';
    for (const char c : cell) {
      if (c == '|') out += '\\';
      out += c == '\n' ? ' ' : c;
    }
    out += " |";
  }
  return out + "\n";
}

std::string heading(std::string_view title, std::string_view page) {
  return fmt::format("# {}\n\n<!-- Made by `weir reference {}`. -->\n", title, page);
}

/// The example as a whole step.
std::string example_of(const ComponentInfo& info) {
  const std::optional<Setting> options = Setting::parse(info.example);
  if (!options) return "";  // `weir plugin verify` says what is wrong with it.
  if (info.role == Role::FileSystem) {
    if (info.schemes.empty()) return "";
    return "\n```json\n" + spaced_json(Setting::map({{"storage", *options}})) + "\n```\n";
  }
  Setting step = Setting::map({{name_of(info.role), info.name}});
  for (const auto& option : options->items) step.items.push_back(option);
  return "\n```json\n" + spaced_json(step) + "\n```\n";
}

std::string section(const ComponentInfo& info) {
  std::string out =
      fmt::format("\n### {} {}\n\n{}", info.name, name_of(info.role), wrapped(prose(info.help), 0));
  std::vector<std::string> endings = info.extensions;
  for (const auto& scheme : info.schemes) endings.push_back(scheme + "://");
  if (!endings.empty()) out += fmt::format("\n`weir copy` picks it for `{}`.\n", joined(endings, "`, `"));
  if (!info.options.empty()) out += "\n| Option | Type | Meaning |\n|---|---|---|\n";
  for (const auto& option : info.options)
    out += table_row({"`" + option.name + "`", "`" + option.type + "`", prose(option.full_help("`"))});
  return out + example_of(info);
}

}  // namespace

std::string components_page(const Host& host) {
  std::map<Role, std::map<std::string, const ComponentInfo*>> kinds;
  for (const auto& entry : found_components(host))
    kinds[entry.info->role].emplace(entry.info->name, entry.info);
  std::string index = "\n| Kind | Components |\n|---|---|\n";
  std::string sections;
  for (const auto& [role, components] : kinds) {
    std::string title = name_of(role) + "s";
    std::ranges::replace(title, '_', ' ');
    title[0] = static_cast<char>(std::toupper(title[0]));
    sections += "\n## " + title + "\n";
    std::vector<std::string> links;
    for (const auto& [name, info] : components) {
      links.push_back(fmt::format("[{0}](#{0}-{1})", name, name_of(role)));
      sections += section(*info);
    }
    index += table_row({title, joined(links, ", ")});
  }
  return heading("Components", "components") + index + sections;
}

std::string commands_page() {
  std::string out = heading("Commands", "commands");
  for (const auto& command : commands()) {
    out += fmt::format("\n## {}\n\n`{}`\n\n{}\n| Flag | Meaning |\n|---|---|\n", command.name,
                       command.usage(), wrapped(prose(command.summary), 0));
    for (const auto& flag : command.all_flags())
      out += table_row({"`" + flag.spelt() + "`", prose(flag.full_help())});
  }
  return out;
}

}  // namespace weir::app::reference
