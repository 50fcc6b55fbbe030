// Looking at a job or an input, and changing nothing: no destination is opened and no action is run.
//
// Whatever goes wrong is in a report, of which only the status and the errors are set. No file is written for
// the context's `report` or `rejects`. Any number of threads may call these at once.
#pragma once

#include <weir/column.hpp>
#include <weir/host.hpp>
#include <weir/plugins.hpp>

namespace weir {

/// `weir check`: finds a job's mistakes. It reads the sources to work out every schema, but for pipes and
/// sources with outside effects.
WEIR_CORE_API Report check(const Host& host, const Job& job, const Context& context = {});

/// `weir check --connect`: the same, and then connects to each destination and changes nothing. What a run
/// would do there is given as notes, the rows that it would refuse as warnings, and what would fail it as
/// errors.
WEIR_CORE_API Report check_connected(const Host& host, const Job& job, const Context& context = {});

struct PreviewRequest {
  /// `id` or `id.output`; a destination stands for what it would be given. The default is the last source or
  /// transform.
  std::optional<std::string> step;
  std::uint64_t rows = 10;
  bool reads_all = false;       // Even of a large input, as much is read as a run would read.
  bool allows_effects = false;  // Without it, a step with outside effects is a mistake.
};

struct Preview {
  struct Table {
    std::string name;  // Empty unless the step has named outputs.
    Schema schema;
    std::vector<Chunk> chunks;
  };
  /// One for each output. After a failure, they hold the rows that came before it.
  std::vector<Table> tables;
  /// How the tables may differ from what a run would give.
  std::vector<std::string> caveats;
  Report report;
};

/// `weir preview`: the first rows at a step, from as little of the input as will do. The first bad row ends
/// it, and no source is told that its rows are committed.
WEIR_CORE_API Preview preview(const Host& host, const Job& job, const PreviewRequest& request = {},
                              const Context& context = {});

struct Survey {
  Schema schema;
  /// What the source worked out besides the types, such as a delimiter, as a map of its options.
  Setting found = Setting::map();
  /// The options that were given, but for the input's place and secrets; then `found` and `types`. They are
  /// spelt as in a job file.
  Setting pinned = Setting::map();
  Report report;
};

/// `weir schema`: the columns of a source with these options, inferred as a run would infer them.
WEIR_CORE_API Survey survey(const Host& host, const std::string& source, const Setting& options,
                            const Context& context = {});

/// `weir copy --print-job`: what a job file would hold, for a job that was built step by step. Throws an
/// Error for a step or a value that has no such form.
WEIR_CORE_API Setting job_file_of(const Host& host, const Job& job);

struct Outline {
  struct Input {
    std::size_t step = 0;  // An index into `steps`.
    std::string output;    // Empty for that step's main one, and * for each.
    std::string side;      // Its name in `with`; empty for a main input.
  };
  struct Step {
    std::string id;
    Role role = Role::Source;
    std::string component;
    std::vector<Input> inputs;  // In the order in which they are read.
    /// It writes to standard output, or to another file that the process was started with.
    bool prints = false;
  };
  std::vector<Step> steps;  // In the job's order.
  Report report;
};

/// `weir graph`: a job's steps and how they are wired. No plugin is loaded and no input is opened. Parameters
/// and environment variables need no values, unless the wiring depends on them.
WEIR_CORE_API Outline outline(const Host& host, const Job& job, const Context& context = {});

}  // namespace weir
