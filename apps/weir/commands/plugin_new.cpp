#include <fmt/core.h>

#include <fstream>
#include <weir/plugins.hpp>

#include "commands/commands.hpp"
#include "running.hpp"

namespace weir::app {
namespace {

namespace fs = std::filesystem;

/// It names a folder, a CMake target and a component, and goes into C++ and CMake text as it is.
std::string checked_name(const std::string& name) {
  constexpr std::size_t longest = 64;
  if (name.empty() || name.size() > longest || name[0] < 'a' || name[0] > 'z' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw mistake(quote(name) + " can't name a plugin")
        .with_hint(fmt::format(
            "a name is a lower-case letter, then more of them, digits and underscores, up to {} in "
            "all\nthe folder is made in the current one",
            longest));
  }
  return name;
}

std::string checked_kind(const std::optional<std::string>& kind) {
  if (!kind)
    throw mistake("--kind is missing")
        .with_hint("it is one of source, transform, destination, action, file_system");
  return *kind;
}

std::string replaced(std::string text, std::string_view mark, std::string_view value) {
  for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + value.size()))
    text.replace(at, mark.size(), value);
  return text;
}

void fill_in(const fs::path& templates, const std::string& name, const std::string& kind) {
  if (!fs::is_directory(templates))
    throw failure("the templates are missing").in_file(templates.string()).with_hint("install weir again");
  for (const auto& file : fs::directory_iterator(templates)) {
    std::ifstream in(file.path(), std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(in), {});
    if (text.empty()) throw failure("it can't be read").in_file(file.path().string());
    const fs::path path = name / file.path().filename();
    std::ofstream out(path, std::ios::binary);
    out << replaced(replaced(text, "@name@", name), "@kind@", kind);
    out.close();
    if (!out)
      throw failure("can't be written: " + std::generic_category().message(errno)).in_file(path.string());
  }
}

std::string shell_word(const std::string& text) {
  const bool is_plain = std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("/._-+:").find(static_cast<char>(c)) != SIZE_MAX;
  });
  return is_plain ? text : "'" + replaced(text, "'", "'\\''") + "'";
}

int make_project(const Arguments& arguments) {
  const std::string name = checked_name(arguments.operands()[0]);
  const std::string kind = checked_kind(arguments.text("kind"));
  const fs::path prefix = install_prefix();
  std::error_code error;
  const bool is_new = fs::create_directory(name, error);
  if (error && error != std::errc::file_exists)
    throw failure("the folder can't be made: " + error.message()).in_file(name);
  if (!is_new) throw failure(quote(name) + " exists already").with_hint("choose another name, or remove it");
  try {
    for (const std::string& part : {std::string("project"), kind})
      fill_in(prefix / "share/weir/templates" / part, name, kind);
  } catch (...) {
    fs::remove_all(name, error);
    throw;
  }
  print(fmt::format(
      "Made the {0} in {1}/plugin.cpp. To build, test and try it:\n\n"
      "  cmake -S {1} -B {1}/build -DCMAKE_PREFIX_PATH={2}\n"
      "  cmake --build {1}/build\n"
      "  ctest --test-dir {1}/build --output-on-failure\n"
      "  weir plugin verify {1}/build/{1}{3}{4}\n"
      "  weir plugins {1} --plugin-dir {1}/build\n",
      kind, name, shell_word(prefix.string()), WEIR_PLUGIN_EXTENSION,
      kind == "file_system" ? fmt::format(" --at {}://books -o root=$PWD/{}/build/store", name, name) : ""));
  return 0;
}

}  // namespace

Command plugin_new_command() {
  return {
      "plugin new",
      {"NAME"},
      "Starts a plugin of your own.\nMakes the folder NAME: a CMake project for one library and component of "
      "that name, with its tests.",
      {{"kind", "source|transform|destination|action|file_system", "What the component is. Required."}},
      {"weir plugin new acme --kind transform"},
      make_project};
}

}  // namespace weir::app
