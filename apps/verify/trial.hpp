// One run of a component: what it is given, how it is treated, and what comes of it.
#pragma once

#include <chrono>
#include <map>
#include <weir/column.hpp>
#include <weir/setting.hpp>

#include "loading/abi_sizes.hpp"
#include "loading/plugin_info.hpp"

namespace weir::verifying {

/// The bytes of each file below a folder, by its relative path. A folder's path ends in a slash.
using Files = std::map<std::string, std::string>;

struct Table {
  Schema schema;
  Chunk rows;
};

struct Component {
  const weir_component* raw = nullptr;
  ComponentInfo info;

  template <class Table>
  Table table() const {
    return *core::read_struct<Table>(raw->table);
  }
};

struct Trial {
  const Component* component = nullptr;
  Setting options;                 // Checked, and with their defaults.
  std::vector<std::string> sides;  // Each gets `input` too.
  Table input;
  Files files;                         // What the current directory holds at the start.
  std::chrono::milliseconds patience;  // After this long it is told to stop, as it may be endless.

  const ComponentInfo& info() const { return component->info; }
};

/// The contract allows the host every one of these.
struct Conditions {
  std::uint32_t chunk_rows = 16;
  bool slices = false;         // See Lender.
  bool sends_empty = false;    // Chunks of no rows, to the functions that may get one.
  bool is_newer = false;       // The host's structs are longer.
  bool is_parallel = false;    // Calls overlap wherever they may.
  bool audits = false;         // Every chunk and file must be given back.
  bool leaves_chunks = false;  // `emit` doesn't move from its chunk.
  bool pipes = false;          // Files have no length and no `read_at`.
  bool breaks_files = false;   // Every read and write fails.
  bool only_binds = false;
  bool is_cancelled = false;               // `poll` says so once it has been opened.
  weir_status first_answer = WEIR_OK;      // To `emit` or `reject`.
  std::size_t calls = SIZE_MAX;            // The run fails elsewhere after this many.
  std::optional<std::size_t> only_column;  // Of each output, no other is looked at.
  bool heeds_needs = false;  // No other is needed, and what it then doesn't ask for is all null.

  bool gathers = false;  // A transform's weir_transform_gather is used.
  bool asks_bounds = false;
  std::optional<Chunk> narrows_to = {};
  std::optional<std::string> state = {};  // A source that remembers starts here, and is asked for its states.
  std::string state_name = {};  // A destination commits each chunk, with the next revision of this state.
  bool dies = false;            // After `calls`, the process is killed.
};

/// Lines of text under headings, such as "its output" and "its bad rows".
using Results = std::map<std::string, std::vector<std::string>>;

struct Outcome {
  Results results;
  std::optional<Error> failure;
  Files files;                        // What the current directory holds at the end.
  std::size_t rows = 0;               // Emitted, or written.
  std::vector<std::size_t> bad_rows;  // Of the main input, or of a source's records.
  std::size_t splits = 0;
  std::size_t widest_output = 0;
  Table output;              // A source's, up to its first few hundred rows.
  bool was_stopped = false;  // By the conditions, or as it seemed endless.
  bool was_cut = false;      // By `calls`.
  bool met_broken_file = false;
  bool has_published = false;  // It said that `abort` can't take everything back.
  bool began_commit = false;
  bool encodes = false;
  bool was_opened = false;
  std::optional<Chunk> bounds;
  bool rereads = false;
  std::map<std::uint64_t, std::string>
      states;                        // At some of its stops and at its end, by the count of records.
  std::vector<std::size_t> commits;  // The count of calls by the end of each.
};

/// Runs a trial in the current directory, which is emptied first. A breach of the contract ends the check.
Outcome run(const Trial& trial, const Conditions& conditions = {});

/// The same, leaving the directory as it is, so that several may run at once.
Outcome drive(const Trial& trial, const Conditions& conditions);

/// The first difference in words, or nothing.
std::optional<std::string> difference(const Results& expected, const Results& found);

}  // namespace weir::verifying
