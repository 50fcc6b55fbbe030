// What a file destination writes: converted, staged, compressed, and then published or discarded with the
// run.
#pragma once

#include <weir/buffer.hpp>

#include "files/batch_files.hpp"
#include "files/codec.hpp"
#include "files/continuation.hpp"
#include "files/file_set.hpp"
#include "files/text_output.hpp"

namespace weir::core {

/// Destroying it discards what has not been committed. After a failure, it is good for nothing else.
class FileWriter {
 public:
  /// Has no effects.
  FileWriter(OutputPath path, OutputSettings settings)
      : path_(std::move(path)), settings_(std::move(settings)) {}
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;

  const OutputPath& path() const { return path_; }
  /// They may be changed until open().
  OutputSettings& settings() { return settings_; }

  /// Throws where it can be told, without changing anything, that open() would fail for a file.
  void check_may_open() const;
  /// Throws a mistake if its store can't do hand_over().
  void check_may_hand_over() const;
  /// Has a run's first commit remove the other files of the set, in which this is `path`. Call it before
  /// open().
  void supersede(const FileSet& set, const std::string& path, NumberedNames& names);
  /// Fails now, not at the commit, where the path can't be written.
  void open();
  /// Opens this, and calls `open_it` to open a format, whose header can then be kept right if the file
  /// changes.
  void open_format(const std::function<void()>& open_it, AskFormat ask);

  /// Starts the file, or the next batch's. Gives whether it will be added to one that has bytes.
  bool start_file();
  void write(std::string_view bytes);

  /// No more will be written before the commit: closes the file, and frees the buffers.
  void put_by();
  void prepare();
  /// Later writes are added to what this publishes.
  void commit();
  /// In place of commit(), where the settings have a plan.
  void hand_over(const Stage::Take& take) {
    if (stage_) stage_->hand_over(take);
  }

  /// How many it has started.
  std::uint64_t files() const { return files_; }
  /// What a path without {batch} will have been given, once all that is prepared is committed.
  std::uint64_t bytes() const { return committed_bytes_ + piece_bytes_; }

 private:
  void in_turn(const WhileWaiting& waiting, const Stage::Step& look, const Stage::Step& act);
  void look_at_target();
  bool adds_piece() const;
  void fit_to_target();
  void restage(const Continuation::Change& change);
  void publish();
  void begin_text();
  bool adds_to_bytes() const;
  void begin_piece();
  void end_piece();
  /// Gives whether the compressed stream has ended.
  bool compress_some(std::string_view& bytes, bool last);
  void put(std::string_view bytes);
  void send_held();

  OutputPath path_;
  OutputSettings settings_;
  std::uint64_t files_ = 0;
  std::optional<TextOutput> text_;  // Of the file that was started last.

  bool is_stream_ = false;
  BatchFiles batch_files_{path_, settings_};
  std::vector<std::string> obsolete_;  // At the last look.
  std::vector<std::string> superseded_;
  std::optional<Continuation> continuation_;
  bool is_in_lead_ = false;
  std::unique_ptr<Stage> stage_;
  std::unique_ptr<WritableFile> file_;  // The stream, or a file of `stage_`.

  // A piece is what one commit gives one file. It is compressed by itself.
  bool in_piece_ = false;
  bool has_piece_ = false;  // Since the last commit.
  std::uint64_t piece_bytes_ = 0;
  std::uint64_t committed_bytes_ = 0;
  std::unique_ptr<Codec> compressor_;
  Buffer compressed_;
  Buffer held_;  // Small writes, gathered.
};

}  // namespace weir::core
