#include "crash.hpp"

#include <fmt/core.h>

#include <weir/error.hpp>

#include "files/file_writer.hpp"
#include "messages/crash_notes.hpp"
#include "running.hpp"

namespace weir::app {
namespace {

using core::CrashNote;

std::vector<std::string> texts_of(CrashNote kind, std::span<const std::string> notes) {
  std::vector<std::string> texts;
  for (const auto& note : notes) {
    if (note.starts_with(static_cast<char>(kind))) texts.push_back(note.substr(1));
  }
  return texts;
}

std::string explanation(const std::string& event, const std::string& step, bool has_published) {
  return fmt::format(
      "{} crashed: {}\n  {}\n  {}", step.empty() ? "weir" : step, event,
      has_published ? "rows were, or may have been, written by then; a retry may write them twice"
                    : "no destination changed",
      step.empty() ? "it was in no step's code: this is a fault in weir, or a plugin damaged its memory"
                   : "this is a fault in that plugin, which `weir plugin verify` may track down");
}

void write_report(const std::string& path, std::string error) {
  core::FileWriter file(core::OutputPath(path), {});
  file.start_file();
  file.write(Report{.status = Status::Failed, .errors = {std::move(error)}}.to_json());
  file.prepare();
  file.commit();
}

}  // namespace

int clear_up_after_crash(std::span<const std::string> words) {
  if (words.size() < 3) throw mistake(std::string(after_crash_flag) + " is for weir's own use");
  const auto notes = words.subspan(3);
  const std::string error = explanation(words[1], words[2], !texts_of(CrashNote::Published, notes).empty());
  say("error", error);
  core::remove_stages(texts_of(CrashNote::Stage, notes), texts_of(CrashNote::NewFolder, notes));
  for (const auto& path : texts_of(CrashNote::Report, notes)) write_report(path, error);
  return std::stoi(words[0]);
}

}  // namespace weir::app
