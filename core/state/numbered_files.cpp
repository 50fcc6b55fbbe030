#include "state/numbered_files.hpp"

#include <set>

#include "files/glob.hpp"

namespace weir::core {

bool numbers_its_files(const StepSpec& step) {
  const Setting* path = step.options.find("path");
  return step.info.role == Role::Destination && step.info.is(WEIR_FILES) && path &&
         has_run_number(path->text);
}

bool replaces_numbered_files(const StepSpec& step) {
  const Setting* mode = step.options.find("mode");
  return numbers_its_files(step) && (!mode || mode->text != "append");
}

bool numbers_any_file(const Session& session, const JobSpec& job) {
  return has_run_number(session.context.rejects) || has_run_number(session.context.report) ||
         std::ranges::any_of(job.steps, numbers_its_files);
}

void skip_used_numbers(Session& session, const JobSpec& job, bool is_count_lost) {
  const auto is_used = [&](std::uint64_t run) {
    return std::ranges::any_of(job.steps, [&](const StepSpec& step) {
      if (!numbers_its_files(step)) return false;
      FileSystem& files = session.files(step.storage);
      const std::string numbered = with_run_number(step.options.find("path")->text, run);
      const OutputPath path(files, with_number(numbered, shard_mark, 0));
      if (partition_columns(step).empty()) return files.facts(path.name(1)).has_value();
      const std::string glob = glob_of_partitions(step, path.name(1));
      return !match_files(files, {glob}, {}, {.allows_none = true}).files.empty();
    });
  };
  if (!is_count_lost && !is_used(session.run_number + 1)) return;
  while (is_used(session.run_number) || is_used(session.run_number + 1)) ++session.run_number;
}

NumberedOutput numbered_output(const Node& destination) {
  const FileWriter& writer = destination.services.files.output.value();
  const OutputPath& path = writer.path();
  return {path.file_system().identity(path.written()).value_or(""), writer.files(), writer.bytes()};
}

void cut_back(Session& session, const JobSpec& job, const NumberedOutput& output) {
  const auto is_writer = [&](const StepSpec& step) {
    if (!numbers_its_files(step)) return false;
    const std::string& path = step.options.find("path")->text;
    return output.path.starts_with(path.substr(0, path.find('{')));
  };
  const auto writer = std::ranges::find_if(job.steps, is_writer);
  FileSystem& files = session.files(writer == job.steps.end() ? Storage() : writer->storage);
  const OutputPath path(files, output.path);
  const WhileWaiting waiting = [&] { session.check_stop(); };
  if (!path.is_per_batch()) {
    const auto facts = files.facts(output.path);
    if (!facts || facts->size <= output.bytes) return;
    const Descriptor file = Descriptor::append(output.path, waiting);
    file.truncate(output.bytes);
    file.sync();
    return;
  }
  std::set<std::string> passed;
  for (std::uint64_t batch = 1; batch <= output.files; ++batch) passed.insert(path.name(batch));
  std::vector<std::string> surplus = path.existing_batches();
  std::erase_if(surplus, [&](const std::string& name) { return passed.contains(name); });
  if (surplus.empty()) return;
  const OutputSettings settings;
  const auto stage = files.stage(path.name(1), path.batch_folder(), settings);
  for (const auto& name : surplus) stage->remove(name);
  stage->commit();
}

}  // namespace weir::core
