// What a file destination writes: staged, compressed, and then published or discarded with the run.
#pragma once

#include <future>
#include <memory>
#include <weir/buffer.hpp>

#include "files/codec.hpp"
#include "files/output_path.hpp"
#include "files/stage.hpp"

namespace weir::core {

struct OutputSettings {
  enum class Mode : std::uint8_t { Unset, Replace, Append };
  Mode mode = Mode::Unset;
  bool is_endless = false;  // A stream gets each write at once.
  WhileWaiting waiting = [] {};
  std::function<void()> published = [] {};  // Called before the first change that others can see.
  /// With Mode::Append: called just before the bytes of `staged` are added to the `size` that `target` has.
  std::function<void(const fs::path& staged, const fs::path& target, std::uint64_t size)> appending =
      [](const fs::path&, const fs::path&, std::uint64_t) {};
};

/// Whatever has not been committed when this is destroyed is discarded.
class FileWriter {
 public:
  /// Has no effects.
  FileWriter(OutputPath path, OutputSettings settings)
      : path_(std::move(path)), settings_(std::move(settings)) {}

  const OutputPath& path() const { return path_; }
  /// They may be changed until open().
  OutputSettings& settings() { return settings_; }

  /// Fails now, not at the commit, where the path can't be written.
  void open();

  /// Starts the file, or the next batch's. Gives whether it will be added to one that has bytes.
  bool start_file();
  void write(std::string_view bytes);

  void prepare();
  /// Later writes are added to what this publishes.
  void commit();

 private:
  struct Staged {
    fs::path path;
    fs::path target;
  };

  void check_target(const std::string& name) const;
  void begin();
  void compress(std::string_view bytes, bool last);
  void put(std::string_view bytes);
  void send(std::string_view bytes);
  void sync_meanwhile();
  void end_file();
  void append(const Staged& staged) const;

  OutputPath path_;
  OutputSettings settings_;
  std::optional<Stage> stage_;
  std::vector<std::string> earlier_batches_;
  std::vector<Staged> staged_;
  std::uint64_t files_ = 0;

  bool is_stream_ = false;
  bool in_file_ = false;
  std::optional<Descriptor> file_;
  std::unique_ptr<Codec> compressor_;
  Buffer compressed_;
  Buffer held_;
  std::uint64_t unsynced_ = 0;
  std::future<void> syncing_;  // Of `file_`, so it is destroyed first.
};

}  // namespace weir::core
