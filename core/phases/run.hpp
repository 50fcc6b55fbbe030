// One run of a job, as the phases that each command puts together in its own way.
//
// They are declared in the order in which they may come. Those from create_steps() to close_steps() are an
// attempt, and after one has been closed another may be made.
#pragma once

#include <weir/report.hpp>

#include "committing/committer.hpp"
#include "running/feed.hpp"
#include "state/states.hpp"

namespace weir::core {

class Run {
 public:
  Run(const Catalog& catalog_, const Job& job_, const Context& context,
      FileSystem& file_system = local_file_system());
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// Runs phases, and puts what goes wrong in `report`. Gives whether nothing did. Any phase but the last two
  /// may throw, so this is how they are called.
  bool reporting(const std::function<void()>& phases);

  // These have no effects. Given `problems`, they add the job's mistakes to it and do what they can.
  void read_job();
  void read_job(Problems& problems);
  void warn_if_no_destination();
  void create_steps();
  void create_steps(Problems& problems);
  /// Holds the job to the rules for sources that remember.
  void check_states();

  /// Fails now, and not after the rows are in, where the report can't be written.
  void open_report();
  void act_before();
  /// Finds the tables of the sources that have `tables`. The next two do so where this hasn't.
  void list_tables(const std::function<bool(const StepSpec&)>& may_list = [](const StepSpec&) {
    return true;
  });
  /// Waits for any other run of the job, and loads the states. Gives false if there is certainly nothing new:
  /// commit() then comes next.
  bool recall();
  /// Opens the sources, and works out every schema.
  void bind();
  void bind(const Plan::OpenSource& open);
  /// Asks the destinations whether a column must be read as text. If so it begins another attempt, up to
  /// create_steps(), and gives true.
  bool retry_with_needed_texts();
  /// Says which columns are needed, and opens the transforms.
  void start();
  /// Opens the destinations, and gives them every row.
  void stream();
  void stream(Feed& feed, CommitHooks hooks);
  void commit();
  /// Takes back what is not committed, closes every component, and puts the steps' counts in `report`.
  void close_steps();
  /// Begins another attempt, for a source that follows a log. The counts of one that `has_committed` are
  /// kept.
  void begin_round(bool has_committed);

  void act_after();
  void act_on_error();
  void write_report();

  /// During an attempt.
  Plan& plan();
  States& states();
  /// For a command that streams in a way of its own, after bind().
  void show_phase(Progress::Phase phase);

  const Catalog& catalog;
  const Job& job;
  Session session;
  FileSystem& local;
  JobSpec spec;
  /// Where `spec` has been cut down to a part of the job: all of it, by which the states are found.
  std::optional<JobSpec> whole_spec;
  Report report;

 private:
  struct Attempt;

  void adopt(JobSpec read);
  void act(const Usage& action, const std::map<std::string, std::string>& names);
  FileWriter& report_file();

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<FileWriter> report_file_;
  bool is_report_in_place_ = false;
  std::vector<StepReport> template_totals_;
  std::vector<StepReport> earlier_rounds_;
  std::unique_ptr<Attempt> attempt_;
};

}  // namespace weir::core
