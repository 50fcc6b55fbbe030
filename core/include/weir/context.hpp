// What one run of a job is given.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <weir/message.hpp>
#include <weir/setting.hpp>

namespace weir {

enum class Level : std::uint8_t { Note, Warning };

/// Secrets are masked before it is called. Calls may come from any thread, but never overlap.
using Logger = std::function<void(Level, std::string_view message)>;

struct Progress {
  enum class Phase : std::uint8_t { Inferring, Streaming, Committing };
  Phase phase = Phase::Inferring;
  std::uint64_t bytes = 0;         // Read in this phase.
  std::uint64_t rows = 0;          // Read from the sources.
  std::optional<double> fraction;  // Of this phase, where that is known.
  std::uint64_t tables = 0;        // Of the sources that have `tables`.
  std::uint64_t tables_read = 0;
};

struct Context {
  /// Values for the job's parameters.
  std::map<std::string, Setting> params;
  Logger logger;
  /// Called about ten times a second, from another thread but never beside the logger.
  std::function<void(const Progress&)> progress;
  /// Once a stop is requested the run fails and takes everything back, unless it has begun its last commit.
  std::stop_token stop;

  /// 0 is one for each core.
  unsigned threads = 0;
  /// The size of chunk for steps that set none. No result depends on it.
  unsigned chunk_rows = 8192;

  /// Where bad rows go. Without it, the first fails the run.
  std::string rejects;
  std::optional<std::uint64_t> max_rejects;
  /// Where the report is written, as JSON.
  std::string report;

  /// Live objects, by type and then by the name that a step's option gives. They must outlive the run, and
  /// stay the lender's. lend_sqlite.hpp and lend_postgres.hpp fill this in for connections.
  std::map<std::pair<std::string, std::string>, void*> resources;

  /// If set, it is called in place of `logger`, and is also told the step and the place.
  std::function<void(Level, const Message&)> listener = nullptr;

  /// Before each commit, the run fails if the bad rows are more than this share, from 0 to 100, of those
  /// read.
  std::optional<double> max_rejects_percent = std::nullopt;
  /// The run fails if it reads fewer rows, and commits nothing before it has read so many.
  std::uint64_t min_rows = 0;

  /// The file for the sources' states, in place of the job's. It serves where the job writes to no database.
  std::string state = {};
  /// Ignores the states and stores new ones, unless a load that was begun so is unfinished.
  bool from_start = false;
  /// Commits after this many rows, in place of the job's count. 0 leaves that as it is.
  std::uint64_t commit_rows = 0;

  /// The bytes that the steps which hold rows or keys share, equally. Beyond it they go to temporary files.
  std::uint64_t memory = std::uint64_t{256} << 20;
};

}  // namespace weir
