#include "planning/step_services.hpp"

#include "messages/crash_notes.hpp"
#include "planning/partitioning.hpp"

namespace weir::core {
namespace {

std::string name_in_crash(const Usage& usage) {
  if (!usage.entry) return usage.subject;
  return usage.subject + " (" + usage.entry->full_name() + ", in " + usage.entry->file->path.string() + ")";
}

std::string text_of_option(const Setting& options, std::string_view name) {
  const Setting* value = options.find(name);
  return value ? value->text : "";
}

std::optional<std::string> encoding_of(const ComponentInfo& info, const Setting& options) {
  const Setting* encoding = options.find("encoding");
  if (!encoding || !is_hosts_option(info, "encoding")) return std::nullopt;
  return encoding->text;
}

InputSettings input_settings(StepServices& step, const Setting& options) {
  const ComponentInfo& info = step.usage.info;
  InputSettings settings;
  settings.encoding = encoding_of(info, options);
  settings.is_text = info.is(WEIR_TEXT) || settings.encoding;
  settings.waiting = [&step] {
    if (step.is_cancelled()) throw Stopped{WEIR_CANCELLED};
  };
  if (info.role == Role::Source) {
    settings.hands_on_when_idle = step.session.hands_on_when_idle;
    settings.counts = &step.session.read;
  }
  return settings;
}

OutputSettings::Mode output_mode(const Setting& options) {
  const std::string mode = text_of_option(options, "mode");
  if (mode.empty()) return OutputSettings::Mode::Unset;
  return mode == "append" ? OutputSettings::Mode::Append : OutputSettings::Mode::Replace;
}

OutputSettings output_settings(StepServices& step, const Setting& options) {
  Session& session = step.session;
  const ComponentInfo& info = step.usage.info;
  OutputSettings settings;
  settings.encoding = encoding_of(info, options);
  if (info.is(WEIR_TEXT) || settings.encoding) {
    settings.content = OutputSettings::Content::Text;
  } else if (is_hosts_option(info, "encoding")) {
    settings.content = OutputSettings::Content::PerhapsText;
  }
  settings.mode = output_mode(options);
  settings.commits_repeatedly = session.commits_midway;
  settings.plan = session.plan;
  // This looks past the shield: a reader that never comes must not hold up even a commit.
  settings.waiting = [&session] {
    if (session.context.stop.stop_requested()) throw Stopped{WEIR_CANCELLED};
  };
  settings.warn = [&step](const std::string& message) { step.log(Level::Warning, message); };
  settings.published = [&session] { session.mark_published(); };
  settings.output_closed = [&session] { session.output_closed = true; };
  return settings;
}

}  // namespace

StepServices::StepServices(Session& session_, const Usage& usage_, const Setting& options_)
    : session(session_),
      usage(usage_),
      options(std::in_place, options_),
      files(session.files(usage.storage)),
      chunk_rows(std::max(1U, session.context.chunk_rows)),
      crash_name(InStep::keep_name(name_in_crash(usage), usage.id)) {
  files.reads_standard_input = usage.info.role == Role::Source;
  files.input = input_settings(*this, options_);
  if (usage.info.role == Role::Destination && usage.info.is(WEIR_FILES)) {
    output_pattern = text_of_option(options_, "path");
    files.output.emplace(OutputPath(files.file_system, file_set().own(output_pattern)),
                         output_settings(*this, options_));
  }
}

void StepServices::number_output() {
  const std::string written = text_of_option(usage.options, "path");
  if (!files.output || !has_run_number(written)) return;
  OutputSettings settings = files.output->settings();
  // What has this number already is left from a run that failed.
  if (settings.mode == OutputSettings::Mode::Unset) settings.mode = OutputSettings::Mode::Replace;
  output_pattern = session.numbered(written);
  files.output.emplace(OutputPath(files.file_system, file_set().own(output_pattern)), std::move(settings));
}

FileSet StepServices::file_set() const {
  return {output_pattern, !partition_columns(usage).empty(), session.shard};
}

}  // namespace weir::core
