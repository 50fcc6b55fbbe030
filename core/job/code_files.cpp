#include "job/code_files.hpp"

#include <fmt/core.h>

#include "files/file_reader.hpp"
#include "job/options.hpp"
#include "loading/plugin_info.hpp"

namespace weir::core {
namespace {

std::string text_of_code_file(const std::string& path) {
  constexpr std::size_t most_bytes = std::size_t{16} << 20;
  const InputSettings settings{.is_text = true, .waiting = [] {}};
  FileReader input(local_file_system().open(path == "-" ? "./-" : path), path, settings);
  std::string text(std::min<std::uint64_t>(input.length().value_or(most_bytes), most_bytes) + 1, '\0');
  text.resize(input.read(text).count);
  if (text.size() > most_bytes) throw mistake("it is longer than 16 MiB, which is the limit").in_file(path);
  if (utf8_prefix(text) != text.size())
    throw mistake("it is not UTF-8").in_file(path).with_hint("save it so");
  return text;
}

}  // namespace

std::string_view option_in_file(const ComponentInfo& component, std::string_view name) {
  constexpr std::string_view ending = "_file";
  if (!name.ends_with(ending) || !is_hosts_option(component, name)) return {};
  return name.substr(0, name.size() - ending.size());
}

void read_code_files(Setting& given, const ComponentInfo& component) {
  for (Setting& entry : given.items) {
    const std::string option(option_in_file(component, entry.key));
    if (option.empty() || entry.form == Setting::Form::Null) continue;
    if (given.find(option))
      refuse(entry.key_place,
             mistake(fmt::format(R"("{}" and "{}" can't both be given)", option, entry.key)));
    const std::string path = read_option(entry, *component.option(entry.key)).text;
    try {
      entry.text = text_of_code_file(path);
    } catch (const Error& error) {
      refuse(entry.place, mistake(path + ": " + error.message).with_hint(error.hint));
    }
    entry.form = Setting::Form::String;
    entry.key = option;
  }
}

}  // namespace weir::core
