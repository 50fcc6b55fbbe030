// What all the components of one run share. Any thread may use it.
#pragma once

#include <weir/abi/host.h>

#include <atomic>
#include <mutex>
#include <set>
#include <weir/context.hpp>

#include "files/file_reader.hpp"
#include "messages/secrets.hpp"
#include "planning/file_systems.hpp"
#include "planning/plugin_value.hpp"
#include "planning/rounds.hpp"

namespace weir::core {

/// Gives a message to whichever the context has of a listener and a logger.
void tell(const Context& context, Level level, const Message& message);

/// A load that may take several runs; see abi/state.h.
struct ResumableLoad {
  std::string id;
  /// An earlier run left it unfinished.
  bool is_resumed = false;
  /// The databases and tables that have had rows of it.
  std::set<std::pair<std::string, std::string>> begun;
};

class Session {
 public:
  /// With no catalog, there are only local files.
  explicit Session(const Context& context_, FileSystem& local = local_file_system(),
                   const Catalog* catalog = nullptr);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { release_resources(); }

  void log(Level level, std::string text) { log(level, Message{.text = std::move(text)}); }
  void log(Level level, Message message);
  /// What has been logged so far is not logged again: for an attempt that repeats the last.
  void hush_repeats();
  void show_progress(const Progress& progress);

  /// Whether work should end: the run has failed, or a stop was requested.
  bool is_stopping() const { return !is_shielded && (is_halted || context.stop.stop_requested()); }
  /// Throws Stopped if so.
  void check_stop() const;

  /// Whether bad rows are set aside. If not, the first one fails the run.
  bool keeps_rejects() const { return is_trial || !context.rejects.empty(); }

  // As the context has them, for the first round alone.
  bool is_from_start() const { return rounds.is_first && context.from_start; }
  std::uint64_t min_rows() const { return rounds.is_first ? context.min_rows : 0; }

  /// A path with the run's number in place of {run}, once that is known.
  std::string numbered(std::string path) const;

  /// All the files there are: with a step's `storage`, or with none.
  FileSystem& files(const Storage& storage = {}) const { return file_systems_.with(storage); }

  /// See weir_host::share.
  void* share(const std::string& type, const std::string& identity,
              const std::function<weir_resource()>& make);
  void release_resources();

  /// Others may now see what the run wrote.
  void mark_published();

  /// Forgets how far an earlier attempt got, and that it failed; but not what it published.
  void begin_attempt();

  const Context& context;
  const unsigned threads;
  Secrets secrets;  // Changed only while one thread runs.
  std::optional<PluginValue> params;
  /// How many of the job's steps share the budget of memory.
  std::size_t spilling_steps = 0;
  /// The job commits before its input ends, so its files are added to again and again.
  bool commits_midway = false;
  /// A pipe that falls idle hands on what it has, and doesn't wait for a whole block.
  bool hands_on_when_idle = false;
  /// Nothing is written, and bad rows are only counted.
  bool is_trial = false;

  /// Some source has a state. The next two are set once the states are loaded.
  bool remembers = false;
  std::uint64_t run_number = 0;
  std::optional<ResumableLoad> load;
  Rounds rounds;

  // In `weir shard`: its number, and the plan's id.
  std::optional<std::uint64_t> shard;
  std::string plan;

  std::atomic<bool> is_halted = false;
  std::atomic<bool> is_shielded = false;
  std::atomic<bool> has_published = false;
  std::atomic<bool> output_closed = false;  // See Report.

  ReadCounts read;
  std::atomic<std::uint64_t> input_bytes = 0;  // Of the files opened so far.
  std::atomic<bool> reads_pipe = false;
  std::atomic<std::uint64_t> source_rows = 0;
  std::atomic<std::uint64_t> tables = 0;  // Of the sources that have `tables`.
  std::atomic<std::uint64_t> tables_read = 0;
  std::atomic<double> stated_fraction = -1;  // By a source that reads no files.

 private:
  struct Shared {
    std::string type;
    std::string identity;
    weir_resource resource;
  };

  std::mutex log_mutex_;
  std::set<std::string> first_texts_;  // Of the messages so far.
  std::set<std::string> hushed_;
  std::mutex share_mutex_;
  std::vector<Shared> shared_;
  // Last, as its threads use the rest until it is destroyed.
  mutable FileSystems file_systems_;
};

/// While it lives, nothing is told to stop: for a commit, an abort and `on_error`.
class Shield {
 public:
  explicit Shield(Session& session) : session_(session), was_(session.is_shielded.exchange(true)) {}
  Shield(const Shield&) = delete;
  Shield& operator=(const Shield&) = delete;
  ~Shield() { session_.is_shielded = was_; }

 private:
  Session& session_;
  bool was_;
};

}  // namespace weir::core
