#include <cstdio>

#include <weir/message.hpp>
#include "commands/commands.hpp"
#include "crash.hpp"
#include "layout/text_layout.hpp"
#include "log.hpp"
#include "native/program.hpp"
#include "running.hpp"
#include "terminal/process.hpp"

namespace weir::app {

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      run_command(),   copy_command(),  check_command(),   preview_command(),    schema_command(),
      graph_command(), state_command(), plugins_command(), plugin_new_command(), plugin_verify_command(),
      plan_command(),  shard_command(), commit_command(),  reference_command()};
  return all;
}

namespace {

std::string overview() {
  std::vector<std::pair<std::string, std::string>> rows;
  for (const auto& command : commands()) {
    const bool has_choices = !choices_in(command.operands.front()).empty();
    rows.emplace_back(has_choices ? command.name + " WHAT" : command.usage().substr(5),
                      command.summary.substr(0, command.summary.find('\n')));
  }
  return "Usage: weir COMMAND ...\n\nStreams rows between files and databases.\n\nCommands:\n" +
         two_columns(rows) +
         "\n`weir COMMAND --help` gives a command's flags, with examples.\n`weir --version` gives the "
         "version.\n";
}

/// Turns `help COMMAND` into `COMMAND --help`, and makes one word of a name such as `plugin new`.
std::vector<std::string> with_name_first(std::vector<std::string> words) {
  if (words.size() > 1 && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const auto is_in_group = [&](const Command& command) { return command.name.starts_with(words[0] + " "); };
  if (words.size() < 2 || !std::ranges::any_of(commands(), is_in_group)) return words;
  if (words[1] != "--help" && words[1] != "-h") words[1] = words[0] + " " + words[1];
  words.erase(words.begin());
  return words;
}

[[noreturn]] void refuse_command(const std::string& name) {
  if (!logs_as_json()) std::fputs((overview() + "\n").c_str(), stderr);
  std::vector<std::string> names{"--help", "--version"};
  for (const auto& command : commands()) names.push_back(command.name);
  throw mistake("there is no command " + quote(name)).with_hint(suggest(name, names));
}

int dispatch(const std::vector<std::string>& words) {
  choose_log_format(words);
  if (words.empty()) {
    std::fputs(overview().c_str(), stderr);
    return static_cast<int>(Status::WrongJob);
  }
  const std::string& name = words[0];
  if (name == after_crash_flag) return clear_up_after_crash(std::span(words).subspan(1));
  if (name == "--help" || name == "-h" || name == "help") {
    print(overview());
    return 0;
  }
  if (name == "--version") {
    print("weir " WEIR_VERSION "\n");
    return 0;
  }
  const auto command = std::ranges::find(commands(), name, &Command::name);
  if (command == commands().end()) refuse_command(name);
  const Arguments arguments(*command, {words.begin() + 1, words.end()});
  const std::string format = arguments.text("log-format").value_or("text");
  if (format != "text" && format != "json")
    throw mistake("--log-format takes text or json, not " + quote(format));
  if (!arguments.has("help")) return command->run(arguments);
  print(command->help());
  return 0;
}

int fail(const Error& error) {
  const Report report = Report::of(error);
  say_errors(report);
  return static_cast<int>(report.status);
}

}  // namespace
}  // namespace weir::app

int main(int argc, char** argv) {
  weir::app::set_up_process();
  weir::name_flags_in_messages();
  try {
    return weir::app::dispatch(weir::app::with_name_first(weir::native::program_arguments(argc, argv)));
  } catch (const weir::app::OutputClosed&) {
    return weir::app::closed_pipe_status();
  } catch (const weir::Error& error) {
    return weir::app::fail(error);
  } catch (const std::exception& error) {
    return weir::app::fail(weir::failure(error.what()));
  }
}
