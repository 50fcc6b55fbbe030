#include "state/inputs/intake.hpp"

#include <algorithm>

#include "planning/binding.hpp"
#include "planning/source_files.hpp"

namespace weir::core {

Intake::Intake(Node& source, std::vector<Input> inputs, std::vector<FilePosition> starts)
    : source_(source),
      tally_(source.reading.tally),
      inputs_(std::move(inputs)),
      sieve_(inputs_, starts),
      is_cut_(inputs_.size()),
      is_finished_(inputs_.size()) {
  SourceInput& reading = source.reading;
  std::vector<std::shared_ptr<FirstSight>> sights;
  for (const Input& input : inputs_) {
    reading.files.push_back(input.listed());
    sights.push_back(input.sight());
  }
  for (const FilePosition& start : starts) reading.first_wanted_lines.push_back(start.line);
  source.services.files.inputs.adopt(std::move(sights));
  source.services.files.expect(reading.files);
  reading.tally.list(reading.files);
  reading.tally.follow(std::move(starts));
  reading.sieve = &sieve_;
  open_source_on_whole_lines();
}

/// Half a line must have no say in the types, so a source that has seen one starts again without it. A file
/// that begins to grow only later is the sieve's affair.
void Intake::open_source_on_whole_lines() {
  Schema columns = open_files(source_);
  const bool has_cut = cut_open_lines();
  if (has_cut) {
    renew_instance(source_);
    columns = open_files(source_);
  }
  declare_columns(source_, std::move(columns));
}

/// Gives whether any file that is growing has a last line without a line end.
bool Intake::cut_open_lines() {
  bool has_cut = false;
  for (std::size_t file = 0; file < inputs_.size(); ++file) {
    const Input& input = inputs_[file];
    if (!input.is_text() || !input.is_plain() || !input.has_grown()) continue;
    const auto last = input.open_line();
    const bool is_new = last && last->number > tally_.position(file).line;
    if (!is_new) continue;
    source_.services.files.inputs.cut(file, input.size() - last->bytes);
    is_cut_[file] = true;
    has_cut = true;
  }
  return has_cut;
}

void Intake::account(bool is_last, const Enter& enter) {
  const std::vector<std::size_t>& visits = tally_.visits();
  const bool has_committed_midway = visits_finished_ > 0 || walk_;
  if (!is_last || has_committed_midway) check_order();
  if (is_last) {
    for (std::size_t file = 0; file < inputs_.size(); ++file) {
      if (!is_finished_[file]) finish(file, enter);
    }
    walk_.reset();
    return;
  }
  if (visits.empty()) return;
  for (; visits_finished_ + 1 < visits.size(); ++visits_finished_) {
    finish(visits[visits_finished_], enter);
    walk_.reset();
  }
  enter(inputs_[visits.back()].listed(), entry_of_part(visits.back()));
}

/// A commit midway takes the files before the last record's for finished.
void Intake::check_order() {
  const auto recent = std::span(tally_.visits()).subspan(visits_finished_);
  if (tally_.knows_files() && std::ranges::is_sorted(recent)) return;
  throw mistake("its records don't name their files, one file after another, so a load could not be resumed")
      .with_hint(R"(remove "commit" or --commit-rows)");
}

void Intake::finish(std::size_t file, const Enter& enter) {
  const Input& input = inputs_[file];
  FileEntry entry = input.bare_entry();
  entry.hash = input.digest_of(entry.size);
  if (tally_.knows_files()) entry.position = tally_.position(file);

  const bool has_held_back = sieve_.has_held_back(file);
  if (has_held_back || is_cut_[file]) {
    entry.read = FileEntry::Read::WholeLines;
    const bool has_lines = entry.position && (entry.has_no_records() || entry.position->line > 0);
    const bool can_go_on = has_held_back ? has_lines : entry.position.has_value();
    if (!can_go_on) throw changed_input(input.listed().path, "its last line was still being written");
  } else if (input.is_text() && !entry.has_no_records() && input.has_open_line_gone_on()) {
    throw changed_input(input.listed().path, "its last line went on after it was read");
  }
  is_finished_[file] = true;
  enter(input.listed(), std::move(entry));
}

FileEntry Intake::entry_of_part(std::size_t file) {
  const Input& input = inputs_[file];
  FileEntry entry = input.bare_entry();
  entry.read = FileEntry::Read::Part;
  entry.position = tally_.position(file);
  if (!input.is_text()) entry.position = {entry.position->records};
  if (!entry.hashes_lines()) {
    entry.hash = input.digest_of(entry.size);
    return entry;
  }
  if (!walk_) walk_ = input.walk();
  walk_->go_to_end_of(entry.position->line);
  entry.hash = walk_->digest();
  return entry;
}

}  // namespace weir::core
