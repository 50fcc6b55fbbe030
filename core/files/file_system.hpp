// Where a run's files are. Reading, globs and writing know nothing of a store but this.
//
// It asks only what an object store can do too: to list, to read a range, and to write files that nobody sees
// before a commit. How they stay unseen, in a hidden folder or an unfinished upload, is the store's affair.
//
// Every failure is thrown as an Error that names the file as its user knows it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "files/parcel.hpp"
#include "platform/descriptor.hpp"

namespace weir::core {

class ReadableFile {
 public:
  virtual ~ReadableFile() = default;

  virtual FileFacts facts() const = 0;
  /// Reads on, and gives the count: 0 at the end, and nothing if a pipe had no bytes for a moment.
  virtual std::optional<std::size_t> read(std::span<char> into) = 0;
  /// Fills `into` from a regular file. Calls may overlap.
  virtual void read_at(std::uint64_t offset, std::span<char> into) const = 0;
  /// See weir_file::expect.
  virtual void expect(std::uint64_t /*offset*/, std::uint64_t /*count*/) const {}
};

/// How much of a file its reader will want.
enum class Reading : std::uint8_t { Parts, Whole };

/// A temporary file with no name.
class ScratchFile : public ReadableFile {
 public:
  /// Adds to the end.
  virtual void write(std::string_view bytes) = 0;
};

class WritableFile {
 public:
  virtual ~WritableFile() = default;

  virtual void write(std::string_view bytes) = 0;
  /// Ends the file. A store may report only now that an earlier write has failed.
  virtual void close() = 0;
};

/// What the files of one template have in common, so that a thousand need no more of a store than one.
struct SharedStaging {
  std::string path;          // The template's, with {table} in it.
  std::weak_ptr<void> held;  // The store's own.
};

struct OutputSettings {
  enum class Mode : std::uint8_t { Unset, Replace, Append };
  /// What is written. A format that doesn't say, but can be added to, is more likely text than not.
  enum class Content : std::uint8_t { Bytes, PerhapsText, Text };

  Mode mode = Mode::Unset;
  Content content = Content::Bytes;
  /// Of the file, where the user has named one. What is written is then UTF-8.
  std::optional<std::string> encoding;
  /// A stream then gets each write at once, since its reader may be waiting for it.
  bool commits_repeatedly = false;
  std::shared_ptr<SharedStaging> shared;
  /// In a shard: the id of the plan whose commit will publish the files. See Stage::hand_over().
  std::string plan;
  WhileWaiting waiting = [] {};
  /// Called for each change that others can, or might, see.
  std::function<void()> published = [] {};
  std::function<void(const std::string& message)> warn = [](const std::string&) {};
  /// With Mode::Append: called just before the bytes of `staged` are added to the `size` that `target` has.
  std::function<void(const fs::path& staged, const fs::path& target, std::uint64_t size)> appending =
      [](const fs::path&, const fs::path&, std::uint64_t) {};
  /// Called before a write fails because the reader of standard output has gone. A plugin that passes the
  /// failure on keeps only its words.
  std::function<void()> output_closed = [] {};
};

/// Changes that wait for a commit. Destroying it aborts those that have not had one.
class Stage {
 public:
  virtual ~Stage() = default;

  /// Starts a file that the commit will put at, or add to, the path `name`. It must not outlive the stage.
  virtual std::unique_ptr<WritableFile> create(const std::string& name) = 0;
  /// Takes the newest file, which must have been closed, out of the commit, and gives its bytes.
  virtual std::unique_ptr<ReadableFile> withdraw() = 0;
  /// Has the commit remove a file, unless it puts another in its place.
  virtual void remove(const std::string& name) = 0;

  /// Does all that can fail and that nobody can see. The files must have been closed.
  virtual void prepare() = 0;
  /// Makes the changes, each file whole or not at all. The stage can then take more. Where
  /// they depend on what is there, as an append and a set of files do, call it from in_turn().
  virtual void commit() = 0;

  /// In place of commit(): gives each file to `take`. It then outlasts this process, still unseen.
  using Take = std::function<void(Parcel)>;
  virtual void hand_over(const Take& take) = 0;
  /// Has the commit publish a file that a stage handed over, unless one has. Nothing but a commit changes it.
  virtual void adopt(const Parcel& parcel) = 0;

  /// Waits until no other run has a turn at these files, and calls `look` and then `act`. Other programs take
  /// no turns, so `look` is called again if one has moved the file meanwhile.
  using Step = std::function<void()>;
  virtual void in_turn(const WhileWaiting& waiting, const Step& look, const Step& act) = 0;
};

/// Any thread may use it.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// Follows links. Nothing if there is no such file or folder.
  virtual std::optional<FileFacts> facts(const fs::path& path) = 0;
  /// The names in a folder, in any order; none if it isn't one.
  virtual std::vector<std::string> list(const fs::path& folder) = 0;
  /// Whether it is a folder, and not a link to one.
  virtual bool is_true_folder(const fs::path& path) = 0;
  virtual bool is_dangling_link(const fs::path& path) = 0;

  /// Whether a path can go on inside a file of that name.
  virtual bool is_archive_name(std::string_view /*name*/) { return false; }
  /// Whether it is on this machine's disks, where it can be locked and added to.
  virtual bool is_local(const fs::path& /*path*/) { return true; }
  /// A remote store's facts are kept from the first look. This fetches them anew.
  virtual void look_again(const std::vector<std::string>& /*paths*/) {}

  /// As fits_pattern(), but in any letter case where the store's names are.
  virtual bool name_matches(const std::string& pattern, const std::string& name) = 0;
  /// Equal for two paths that write to one place. Nothing for the null device, which any number may share.
  virtual std::optional<std::string> identity(const std::string& path) = 0;

  /// Says that a file will be opened after those that this has been told of so far.
  virtual void expect(const std::string& /*path*/, Reading /*reading*/) {}
  /// "-" is standard input.
  virtual std::unique_ptr<ReadableFile> open(const std::string& path) = 0;
  virtual std::unique_ptr<ScratchFile> scratch() = 0;

  virtual bool can_move(const fs::path& /*from*/, const fs::path& /*to*/) { return true; }
  /// Moves a file, with its time of last change, and makes the folders that `to` lacks. Gives false, and does
  /// nothing, if that name is taken.
  virtual bool move(const fs::path& from, const fs::path& to) = 0;
  /// Makes the moves into and out of a folder survive a power cut.
  virtual void settle(const fs::path& folder) = 0;

  /// Whether what is written there can't be staged: standard output ("-"), a pipe or a device.
  virtual bool is_stream(const std::string& path) = 0;
  /// `settings` must outlive the file.
  virtual std::unique_ptr<WritableFile> open_stream(const std::string& path,
                                                    const OutputSettings& settings) = 0;

  /// Throws where it can be told, without changing anything, that stage() would fail.
  virtual void check_may_stage(const std::string& /*first*/, const OutputSettings& /*settings*/) {}

  /// Whether its stages have hand_over().
  virtual bool can_hand_over(const std::string& /*path*/) { return true; }
  /// Throws a failure where it can be told that a parcel neither waits nor has been published.
  virtual void check_parcel(const Parcel& /*parcel*/) {}
  /// Of a parcel that will never be published.
  virtual void discard(const Parcel& parcel) = 0;

  /// A stage for the file `first` and any that follow it. `folder` holds them all, and is empty where `first`
  /// is the only one. Fails now, not at the commit, where `first` can't be written. `settings` must outlive
  /// it.
  virtual std::unique_ptr<Stage> stage(const std::string& first, const fs::path& folder,
                                       const OutputSettings& settings) = 0;
};

/// The machine's own files.
FileSystem& local_file_system();

}  // namespace weir::core
