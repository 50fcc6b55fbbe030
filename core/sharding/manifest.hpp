// plan.json: all that a plan fixes besides the job's text and its inputs. docs/shards.md has the format.
#pragma once

#include <weir/context.hpp>

#include "job/spec.hpp"

namespace weir::core {

/// Of the whole folder. It rises with any change that an earlier weir would misread.
inline constexpr std::uint64_t plan_format = 2;
/// Before it, every destination was written by the commit.
inline constexpr std::uint64_t first_format_with_sets = 2;

inline constexpr std::size_t max_shards = 100'000;

struct Manifest {
  /// Throws a failure if the text is damaged, or of a newer format.
  static Manifest parse(std::string_view json);
  std::string to_json() const;

  /// `own` with the plan's parameters and files, and its threads unless it has some.
  Context context(Context own) const;

  /// Throws a failure unless the plan's plugins are those found first, each in the same version.
  void check_plugins(const Catalog& catalog) const;
  /// The same for those that the job, as read here, uses.
  void check_plugins(const JobSpec& job) const;

  std::uint64_t format = plan_format;
  std::string id;
  std::size_t shards = 0;
  std::string directory;
  std::string job_name;
  std::uint32_t job_checksum = 0;
  std::uint32_t columns_checksum = 0;
  std::map<std::string, std::string> params;
  std::map<std::string, std::string> plugins;  // Their versions.
  std::vector<std::string> plugin_dirs;
  unsigned threads = 0;
  std::string report;
  std::string rejects;
  std::optional<std::uint64_t> max_rejects;
  std::optional<double> max_rejects_percent;
  std::uint64_t min_rows = 0;
};

/// Visits a job's steps and then its actions.
template <class Visit>
void for_each_usage(const JobSpec& job, Visit visit) {
  for (const auto& step : job.steps) visit(step);
  for (const auto* actions : {&job.before, &job.after, &job.on_error}) {
    for (const auto& action : *actions) visit(action);
  }
}

/// The version of each plugin that a job uses.
std::map<std::string, std::string> plugins_of(const JobSpec& job);

}  // namespace weir::core
