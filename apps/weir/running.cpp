#include "running.hpp"

#include <weir/inspect.hpp>

#include "crash.hpp"
#include "log.hpp"
#include "native/program.hpp"
#include "progress.hpp"
#include "terminal/process.hpp"
#include "text/number_text.hpp"
#include "text/size_text.hpp"

namespace weir::app {
namespace {

std::string nonempty(const Arguments& arguments, const std::string& flag) {
  const auto text = arguments.text(flag);
  if (text == "") throw mistake("--" + flag + " takes a file's name, not an empty word");
  return text.value_or("");
}

/// Whether rows go to the terminal, or to a program that may be showing them there.
bool shares_screen(const Host& host, const Job& job, const Context& context) {
  return !is_output_a_file() &&
         std::ranges::any_of(outline(host, job, context).steps, &Outline::Step::prints);
}

void read_max_rejects(const Arguments& arguments, Context& context) {
  const std::string word = arguments.text("max-rejects").value_or("");
  if (!word.ends_with('%')) {
    context.max_rejects = arguments.number("max-rejects", 0);
    return;
  }
  context.max_rejects_percent = parse_float(std::string_view(word).substr(0, word.size() - 1));
  if (context.max_rejects_percent) return;
  throw mistake("--max-rejects takes a whole number, or a share such as 0.5%, not " + quote(word));
}

}  // namespace

std::vector<Flag> with_state_flags(std::vector<Flag> flags) {
  flags.push_back(state_flag);
  flags.push_back(from_start_flag);
  flags.push_back(
      {"commit-rows", "N",
       "Commits after every N rows. A source that remembers goes on from there after a failure."});
  return flags;
}

std::vector<Flag> with_run_flags(std::vector<Flag> flags) {
  flags.push_back({"threads", "N", "Works on this many threads. The default is one for each core."});
  flags.push_back(
      {"memory", "SIZE",
       "What the steps that hold rows may take together before they use the disk. The default is 256 MiB."});
  flags.push_back({"temp-dir", "DIR", "Puts temporary files here, in place of TMPDIR."});
  flags.push_back({"report", "FILE", "Writes how the run went, as JSON."});
  flags.push_back(
      {"rejects", "FILE", "Sets bad rows aside in this file, where the first would fail the run."});
  flags.push_back({"max-rejects", "N",
                   "Fails the run once there are more bad rows than this, or with N%, than that share of the "
                   "rows read."});
  flags.push_back({"min-rows", "N", "Fails a run that reads fewer rows."});
  flags.push_back(quiet_flag);
  return flags;
}

std::filesystem::file_type type_of_file(const std::string& path) {
  using Type = std::filesystem::file_type;
  std::error_code error;
  const Type type = std::filesystem::status(path, error).type();
  if (error == std::errc::filename_too_long) return Type::not_found;
  if (type == Type::none) throw failure("can't be reached: " + error.message()).in_file(path);
  return type;
}

std::vector<std::filesystem::path> plugin_dirs(const Arguments& arguments) {
  std::vector<std::filesystem::path> folders;
  for (const auto& folder : arguments.all("plugin-dir")) {
    if (type_of_file(folder) != std::filesystem::file_type::directory)
      throw mistake("--plugin-dir: there is no folder " + quote(folder));
    folders.emplace_back(folder);
  }
  return folders;
}

namespace {

void read_room(const Arguments& arguments, Context& context) {
  if (const auto text = arguments.text("memory")) {
    const auto bytes = parse_size(*text);
    if (!bytes) throw mistake("--memory takes a size, not " + quote(*text)).with_hint(size_hint);
    context.memory = *bytes;
  }
  if (const auto folder = arguments.text("temp-dir")) {
    if (type_of_file(*folder) != std::filesystem::file_type::directory)
      throw mistake("--temp-dir: there is no folder " + quote(*folder));
    native::set_temporary_folder(std::filesystem::absolute(*folder));
  }
}

}  // namespace

Context context_from(const Arguments& arguments) {
  Context context;
  for (auto& [name, value] : arguments.pairs("param")) context.params[name] = Setting::word(std::move(value));
  const std::uint64_t threads = arguments.number("threads", 1).value_or(0);
  context.threads = static_cast<unsigned>(std::min<std::uint64_t>(threads, UINT16_MAX));
  read_room(arguments, context);
  context.report = nonempty(arguments, "report");
  context.rejects = nonempty(arguments, "rejects");
  read_max_rejects(arguments, context);
  context.min_rows = arguments.number("min-rows", 0).value_or(0);
  context.state = nonempty(arguments, "state");
  context.from_start = arguments.has("from-start");
  context.commit_rows = arguments.number("commit-rows", 1).value_or(0);
  catch_crashes(context.report);
  context.stop = stop_on_signals();
  if (!arguments.has("quiet")) context.listener = say_message;
  if (is_watched(arguments)) context.progress = progress_line();
  return context;
}

int conclude(const Report& report) {
  show_status("");
  if (report.ok()) return 0;
  // As in `weir ... | head`, where the user has what they wanted.
  if (report.output_closed) return closed_pipe_status();
  say_errors(report);
  return signal_status().value_or(static_cast<int>(report.status));
}

int run_job(const Host& host, const Job& job, const Arguments& arguments) {
  Context context = context_from(arguments);
  const bool is_shown = context.progress && !shares_screen(host, job, context);
  if (!is_shown) context.progress = nullptr;
  const Report report = host.run(job, context);
  if (is_shown && report.ok()) show_steps(report);
  return conclude(report);
}

}  // namespace weir::app
