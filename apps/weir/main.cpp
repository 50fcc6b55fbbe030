#include <fmt/core.h>

#include "commands/commands.hpp"
#include "crash.hpp"
#include "messages/wording.hpp"
#include "platform/descriptor.hpp"
#include "platform/system.hpp"
#include "process.hpp"
#include "running.hpp"
#include "terminal/text_layout.hpp"
#include "verifying/verifier.hpp"

namespace weir::app {

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      run_command(),   copy_command(),    check_command(),      preview_command(),       schema_command(),
      graph_command(), plugins_command(), plugin_new_command(), plugin_verify_command(), plan_command(),
      shard_command(), commit_command(),  reference_command()};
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

int dispatch(const std::vector<std::string>& words) {
  const std::string name = words.empty() ? "" : words[0];
  if (name == "--help" || name == "-h" || name == "help") return print(overview()), 0;
  if (name == after_crash_flag) return clear_up_after_crash(std::span(words).subspan(1));
  if (name.starts_with(verifying::check_flag))
    verifying::run_check(name.substr(verifying::check_flag.size()));
  if (name == "--version") return print("weir " WEIR_VERSION "\n"), 0;
  const auto command = std::ranges::find(commands(), name, &Command::name);
  if (command == commands().end()) {
    std::fputs(overview().c_str(), stderr);
    if (words.empty()) return static_cast<int>(Status::WrongJob);
    std::fputs("\n", stderr);
    std::vector<std::string> names{"--help", "--version"};
    for (const auto& each : commands()) names.push_back(each.name);
    throw mistake("there is no command " + quote(name)).with_hint(suggest(name, names));
  }
  const Arguments arguments(*command, {words.begin() + 1, words.end()});
  if (arguments.has("help")) return print(command->help()), 0;
  return command->run(arguments);
}

int fail(Error error) {
  if (error.message == core::closed_pipe_message) return closed_pipe_status();
  const Status status = error.fault == Fault::Mistake ? Status::WrongJob : Status::Failed;
  say("error", core::word(core::Problem{std::move(error)}, {}, {}));
  return static_cast<int>(status);
}

}  // namespace
}  // namespace weir::app

int main(int argc, char** argv) {
  weir::app::set_up_process();
  try {
    return weir::app::dispatch(weir::app::with_name_first(weir::core::program_arguments(argc, argv)));
  } catch (weir::Error& error) {
    return weir::app::fail(std::move(error));
  } catch (const std::exception& error) {
    return weir::app::fail(weir::failure(error.what()));
  }
}
