#include "files/file_writer.hpp"

#include <utility>
#include <weir/error.hpp>

namespace weir::core {
namespace {

constexpr std::size_t most_held_bytes = std::size_t{64} << 10;

}  // namespace

void FileWriter::check_may_open() const {
  if (path_.is_per_batch()) batch_files_.of_other_runs();
  path_.file_system().check_may_stage(path_.name(1), settings_);
}

void FileWriter::check_may_hand_over() const {
  if (path_.file_system().can_hand_over(path_.written())) return;
  throw mistake("its file system can't publish a file that another process has written")
      .in_option("path")
      .with_hint("write one file, with no {shard} in its path and no partitions; or use `weir run`");
}

void FileWriter::supersede(const FileSet& set, const std::string& path, NumberedNames& names) {
  if (settings_.mode == OutputSettings::Mode::Append || !settings_.plan.empty()) return;
  superseded_ = set.others(path, names);
  if (path_.is_per_batch()) check_may_replace_batches(superseded_, settings_);
}

void FileWriter::open() {
  if (stage_ || file_) return;
  is_stream_ = path_.is_stream();
  if (is_stream_) {
    file_ = path_.file_system().open_stream(path_.written(), settings_);
    return;
  }
  if (path_.is_per_batch()) obsolete_ = batch_files_.of_other_runs();
  stage_ = path_.file_system().stage(path_.name(1), path_.batch_folder(), settings_);
}

void FileWriter::open_format(const std::function<void()>& open_it, AskFormat ask) {
  open();
  const bool will_add = settings_.mode == OutputSettings::Mode::Append || settings_.commits_repeatedly;
  if (is_stream_ || path_.is_per_batch() || !will_add) {
    open_it();
    return;
  }
  const auto look = [&] { continuation_.emplace(path_, settings_, ask); };
  const auto open_with_lead = [&] {
    is_in_lead_ = true;
    open_it();
    is_in_lead_ = false;
  };
  // The turn keeps the format from seeing half of another run's rows.
  in_turn(settings_.waiting, look, open_with_lead);
}

bool FileWriter::start_file() {
  open();
  if (files_ > 0 && !path_.is_per_batch()) throw bug("a second file was created for a path without {batch}");
  end_piece();
  ++files_;
  begin_piece();
  begin_text();
  return adds_to_bytes();
}

void FileWriter::begin_text() {
  if (settings_.content == OutputSettings::Content::Bytes) return;
  text_.emplace(path_.name(files_), settings_);
  if (adds_to_bytes()) text_->follow_existing(path_.file_system());
}

bool FileWriter::adds_to_bytes() const {
  if (is_stream_ || settings_.mode != OutputSettings::Mode::Append) return false;
  const auto old = path_.file_system().facts(path_.written());
  return old && old->size > 0;
}

void FileWriter::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (!in_piece_) begin_piece();
  if (is_in_lead_) continuation_->add_to_lead(bytes);
  if (text_) bytes = text_->convert(bytes);
  if (compressor_) {
    while (!bytes.empty()) compress_some(bytes, false);
  } else {
    put(bytes);
  }
}

void FileWriter::put_by() {
  end_piece();
  compressor_.reset();
  compressed_ = {};
  held_ = {};
}

void FileWriter::prepare() {
  if (!stage_) return;
  end_piece();
  stage_->prepare();
  if (!settings_.plan.empty()) return;  // It is the plan's commit that looks at the target.
  // A clash that shows now fails the run before any destination has committed.
  in_turn(settings_.waiting, [this] { look_at_target(); }, [this] { fit_to_target(); });
}

void FileWriter::commit() {
  end_piece();  // Only a stream still has one open.
  const WhileWaiting without_stopping = [] {};
  if (stage_) in_turn(without_stopping, [this] { look_at_target(); }, [this] { publish(); });
  if (!path_.is_per_batch()) settings_.mode = OutputSettings::Mode::Append;
}

/// A lone file that is replaced needs no turn: its rename is all there is to it.
void FileWriter::in_turn(const WhileWaiting& waiting, const Stage::Step& look, const Stage::Step& act) {
  const bool opens_to_add = files_ == 0 && settings_.mode == OutputSettings::Mode::Append;
  if (opens_to_add || adds_piece() || path_.is_per_batch()) {
    stage_->in_turn(waiting, look, act);
    return;
  }
  look();
  act();
}

void FileWriter::look_at_target() {
  if (path_.is_per_batch()) obsolete_ = batch_files_.of_other_runs();
  if (continuation_ && adds_piece()) continuation_->look();
}

bool FileWriter::adds_piece() const { return has_piece_ && settings_.mode == OutputSettings::Mode::Append; }

void FileWriter::fit_to_target() {
  const auto change = continuation_ ? continuation_->refit() : std::nullopt;
  if (change) restage(*change);
}

void FileWriter::restage(const Continuation::Change& change) {
  const InputSettings as_written{.is_text = settings_.content == OutputSettings::Content::Text,
                                 .encoding = text_ ? text_->encoding() : std::nullopt,
                                 .waiting = [] {}};
  FileReader staged(stage_->withdraw(), path_.written(), as_written);
  Buffer block(change.old_lead_size);
  if (!block.empty()) staged.read({block.data(), block.size()});

  begin_piece();
  begin_text();
  write(change.lead);
  block.resize(4 * most_held_bytes);
  for (FileReader::Read got{0, false}; !got.ended;) {
    got = staged.read({block.data(), block.size()});
    write({block.data(), got.count});
  }
  end_piece();
  stage_->prepare();
}

void FileWriter::publish() {
  fit_to_target();
  for (const auto& name : obsolete_) stage_->remove(name);
  for (const auto& name : std::exchange(superseded_, {})) stage_->remove(name);
  stage_->commit();
  if (!has_piece_) return;
  has_piece_ = false;
  committed_bytes_ += std::exchange(piece_bytes_, 0);
  if (continuation_) continuation_->committed();
  if (path_.is_per_batch()) batch_files_.published();
}

void FileWriter::begin_piece() {
  compressor_ = compressor_for(path_.written());
  if (!is_stream_) file_ = stage_->create(path_.name(files_));
  in_piece_ = true;
  has_piece_ = true;
  piece_bytes_ = 0;
}

void FileWriter::end_piece() {
  if (!in_piece_) return;
  if (text_) text_->check_whole();
  std::string_view nothing;
  bool is_complete = !compressor_;
  while (!is_complete) is_complete = compress_some(nothing, true);
  send_held();
  in_piece_ = false;
  if (is_stream_) return;
  file_->close();
  file_.reset();
}

bool FileWriter::compress_some(std::string_view& bytes, bool last) {
  compressed_.resize(2 * most_held_bytes);
  std::span<char> room(compressed_.data(), compressed_.size());
  const bool ended = compressor_->convert(bytes, room, last);
  put({compressed_.data(), room.data()});
  return ended;
}

void FileWriter::put(std::string_view bytes) {
  piece_bytes_ += bytes.size();
  const bool is_awaited = is_stream_ && settings_.commits_repeatedly;
  if (!is_awaited && held_.size() + bytes.size() < most_held_bytes) {
    held_.append(bytes);
    return;
  }
  send_held();
  if (!bytes.empty()) file_->write(bytes);
}

void FileWriter::send_held() {
  if (held_.empty()) return;
  file_->write(held_.view());
  held_.clear();
}

}  // namespace weir::core
