// A job that has been checked: its components found, its options read and its steps wired.
#pragma once

#include <memory>
#include <weir/context.hpp>

#include "files/glob.hpp"
#include "job/usage.hpp"

namespace weir::core {

inline constexpr std::size_t max_steps = 1000;

/// An input of a step.
struct Link {
  std::size_t step;
  std::string output;  // "" is the main one.
  std::string side;    // The name in `with`; empty for a main input.
  Place place;
  bool every_output = false;  // In place of `output`: the step that has this link is a template.
};

struct BatchCaps {
  std::optional<std::uint64_t> max_size;
  std::optional<std::uint64_t> max_rows;
};

struct StepSpec : Usage {
  std::vector<Link> links;  // In the order in which they are read: side inputs first.
  BatchCaps batch;
  std::optional<std::uint64_t> concurrency;
  std::optional<std::uint64_t> chunk_rows;
  bool is_template = false;  // It stands for one step for each output of another.

  // Of a step that a template, or a source with `tables`, stands for.
  std::string table;  // The name of the output.
  // These three are as in weir_table.
  std::string schema;
  std::string table_option;
  std::uint64_t table_bytes = 0;
  /// Of a source with `tables`: what some of them have in place of its "types".
  std::map<std::string, Setting> types_by_table;
  std::optional<std::vector<MatchedFile>> files;  // Of a source: those of its table.
  bool waits_closed = false;                      // See closed_sources.hpp.
  bool rereads = false;                           // See weir_table_choice::omit.
};

/// With neither limit, the only commit is at the end.
struct CommitEvery {
  std::optional<std::uint64_t> rows;
  std::optional<double> seconds;

  explicit operator bool() const { return rows || seconds; }
};

/// Either may be empty.
struct StatePlace {
  std::string path;
  std::string name;
};

struct JobSpec {
  Setting params;
  std::vector<StepSpec> steps;
  std::vector<std::size_t> upstream_first;  // Every step, after those that it reads.
  std::vector<Usage> before;
  std::vector<Usage> after;     // The options of these two hold stand-ins for what only the run will tell:
  std::vector<Usage> on_error;  // read them again with read_usage_options().
  CommitEvery commit;
  StatePlace state;
  std::vector<std::string> warnings;
};

/// Throws Problems with every mistake that the job and the descriptions show. Loads no plugin.
JobSpec read_job(const Job& job, const Catalog& catalog, const std::map<std::string, Setting>& params,
                 Secrets& secrets);

/// The same, but gives what could be read and adds the mistakes to `problems`. A step or an action whose
/// options are wrong has none, and one whose wiring is wrong has no links. Throws if nothing can be read.
JobSpec read_job(const Job& job, const Catalog& catalog, const std::map<std::string, Setting>& params,
                 Secrets& secrets, Problems& problems);

/// What `after` may say of a step: steps.ID.rows_in and so on.
void add_step_counts(std::map<std::string, std::string>& names, const std::string& id, std::uint64_t rows_in,
                     std::uint64_t rows_out, std::uint64_t rows_rejected);

// What `commit`, `state`, `host` and `batch` may hold.
inline const std::vector<OptionInfo> commit_options{{"rows", "int", "Commits after this many rows."},
                                                    {"seconds", "float", "Commits after this long."}};
inline const std::vector<OptionInfo> state_options{
    {"path", "text", "The file to keep it in, where the job writes to no database."},
    {"name", "text", "What it is called, in place of the name that its source and destination give it."}};
inline const std::vector<OptionInfo> host_options{
    {"concurrency", "int", "The most threads that work on the step."},
    {"chunk_rows", "int", "The size of chunk to aim for."}};
inline const std::vector<OptionInfo> batch_options{{"max_size", "size", "The most bytes, as in \"1.5 MiB\"."},
                                                   {"max_rows", "int", "The most rows."}};

}  // namespace weir::core
