// What a source is asked to read, and what it finds there.
#pragma once

#include <weir/abi/source.h>

#include <weir/facts.hpp>
#include <weir/type.hpp>

#include "files/glob.hpp"
#include "planning/partitions.hpp"
#include "planning/record_sieve.hpp"
#include "planning/session.hpp"

namespace weir::core {

/// Whether an input has no rows and shows no columns. Of a pipe, only the run will tell.
enum class Emptiness : std::uint8_t { No, Perhaps, Yes };

class SourceInput : weir_source_request {
 public:
  SourceInput();
  SourceInput(const SourceInput&) = delete;
  SourceInput& operator=(const SourceInput&) = delete;

  /// A request for `files`, which count towards the run's progress from now on. It lasts until the next call.
  const weir_source_request* request(Session& session);

  std::vector<MatchedFile> files;
  FileTally tally;
  /// Where the host remembers the files: what drops the records that are not wanted, and for each file the
  /// line above which none is.
  RecordSieve* sieve = nullptr;
  std::vector<std::uint64_t> first_wanted_lines;
  /// Options, and the values that would pin what the source found out for itself.
  std::vector<std::pair<std::string, std::string>> pins;
  /// Without the columns that the host adds for `partitions` and `filename`.
  Schema own_schema;
  TableFacts facts;  // Until its columns are declared.
  Partitions partitions;
  bool adds_filename = false;
  bool is_closed = false;  // Until its turn; see closed_sources.hpp.
  /// Its columns come from a plan, whose making has given the notes on them.
  bool is_planned = false;
  bool is_in_this_shard = false;  // Some of its parts are.
  /// For a source with a state of its own; see weir_source_request.
  std::string remembered;
  bool is_saved_midway = false;
  std::optional<Emptiness> emptiness;  // Once that has been asked.

 private:
  std::vector<weir_input> lent_files_;
};

}  // namespace weir::core
