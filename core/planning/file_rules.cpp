#include "planning/file_rules.hpp"

#include <weir/options.hpp>
#include "files/codec.hpp"
#include "files/output_path.hpp"
#include "files/url.hpp"
#include "planning/blame.hpp"
#include "planning/input_options.hpp"
#include "planning/partitioning.hpp"

namespace weir::core {
namespace {

/// Who writes which file, and who reads standard input.
class FileUsers {
 public:
  struct Writer {
    std::string name;
    /// Several steps may write one database or workbook, as their plugin sees to that. Empty for any other.
    std::string sharer = {};
  };

  void add_writer(FileSystem& file_system, const std::string& path, const Writer& writer) {
    const auto identity = OutputPath(file_system, path).identity();
    if (!identity) return;
    const auto [entry, is_first] = writers_.try_emplace(*identity, writer);
    const Writer& first = entry->second;
    if (is_first || (!first.sharer.empty() && first.sharer == writer.sharer)) return;
    const std::string file = path == "-" ? "standard output" : quote(path);
    throw mistake(first.name + " and " + writer.name + " both write " + file)
        .in_option("path")
        .with_hint("give each its own path, or let one destination read both streams with \"from\": [...]");
  }

  void add_reader_of_standard_input(const StepSpec& step) {
    const StepSpec* other = std::exchange(reader_of_standard_input_, &step);
    if (other) throw mistake(other->subject + " reads standard input already").in_option("path");
  }

 private:
  std::map<std::string, Writer> writers_;
  const StepSpec* reader_of_standard_input_ = nullptr;
};

void check_output(const Session& session, const StepSpec& step) {
  const OutputPath path(session.files(step.storage), step.options.find("path")->text);
  const Setting* mode = step.options.find("mode");
  if (path.written().empty()) throw mistake("the path is empty").in_option("path");
  if (!FileFormat{step.info.extensions}.claims(path.written()))
    for_option("path", [&] { refuse_unwritable_compression(path.written()); });
  check_partition_path(step);
  // A run that resumes could not cut them back to what its state has passed.
  if (session.commits_midway && has_run_number(path.written()) && !partition_columns(step).empty()) {
    throw mistake(R"(a path with {run} can't have both "partition_by" and "commit")")
        .in_option("partition_by")
        .with_hint("without \"commit\", a run writes each of its files once");
  }
  if (path.is_per_batch() && mode && mode->text == "append") {
    throw mistake("a path with {batch} makes new files, so there is nothing to append to").in_option("mode");
  }
  if (session.commits_midway && !path.is_per_batch() && !step.info.is(WEIR_APPENDS)) {
    throw mistake("a " + step.info.name + " file can't be added to, as \"commit\" would need")
        .in_option("path")
        .with_hint("put {batch} in its path");
  }
  const bool appends = (session.commits_midway && !path.is_per_batch()) || (mode && mode->text == "append");
  if (appends && !path.file_system().is_local(path.written())) {
    throw mistake(R"(a file at a URL can't be added to, as "commit" and the mode "append" need)")
        .in_option("path")
        .with_hint("put {batch} or {run} in its path, for new files each time");
  }
}

void check_path(const Session& session, const StepSpec& step, const Setting& path, FileUsers& users) {
  const bool has_files = step.info.is(WEIR_FILES);
  if (step.info.role == Role::Destination) {
    if (has_files) check_output(session, step);
    if (path.text.empty()) return;
    if (!has_files) {
      users.add_writer(local_file_system(), path.text, {step.subject, "a database"});
      return;
    }
    // They find each other by the path as it is spelt.
    const bool is_one_file =
        path.text.find("{batch}") == std::string::npos && partition_columns(step).empty();
    const bool shares = step.info.is(WEIR_SHARES_FILE) && is_one_file;
    users.add_writer(session.files(step.storage), path.text,
                     {step.subject, shares ? step.info.name + " " + path.text : ""});
    return;
  }
  if (has_files && step.info.role == Role::Source) std::ignore = InputOptions(step);
  const bool names_standard_input = std::ranges::find(path.items, "-", &Setting::text) != path.items.end();
  if (has_files && names_standard_input) users.add_reader_of_standard_input(step);
}

}  // namespace

void check_file_rules(const JobSpec& job, std::span<const StepSpec* const> steps, const Session& session,
                      Problems& problems) {
  const Context& context = session.context;
  FileUsers users;
  problems.attempt({}, {}, [&] {
    const double percent = context.max_rejects_percent.value_or(0);
    const bool is_share = percent >= 0 && percent <= 100;
    if (!is_share) throw mistake("--max-rejects takes a share from 0% to 100%");
    if ((context.max_rejects || context.max_rejects_percent) && context.rejects.empty()) {
      throw mistake("--max-rejects needs --rejects FILE to keep them in");
    }
    if (!context.rejects.empty()) users.add_writer(session.files(), context.rejects, {"--rejects"});
    if (!context.report.empty()) users.add_writer(session.files(), context.report, {"--report"});
    if (!scheme_of(job.state.path).empty()) {
      throw mistake("a state file must be on a disk, where it can be locked, and not at a URL")
          .with_hint("give it a local path, or load a database, which keeps the state with its rows");
    }
    if (job.commit && !scheme_of(context.rejects).empty())
      throw mistake(R"(with "commit" the rejects are added to, so they must be in a local file)");
    if (!job.state.path.empty()) users.add_writer(session.files(), job.state.path, {"the state"});
  });
  for (const StepSpec* step : steps) {
    const Setting* path = step->options.find("path");
    if (path) blaming(*step, problems, [&] { check_path(session, *step, *path, users); });
  }
}

}  // namespace weir::core
