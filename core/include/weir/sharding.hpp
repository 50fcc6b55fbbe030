// One job in several processes: a plan, its shards in any order and on any machines, and a commit.
//
// Whatever goes wrong is in a report, not thrown.
#pragma once

#include <weir/host.hpp>

namespace weir {

namespace core {
class PlanFolder;
}

/// `weir plan`: runs `before`, and writes a plan in `folder`, which must be new or empty. The plan keeps the
/// current directory, the host's `plugin_dirs`, and the context's parameters, threads, report and rejects.
///
/// Other processes read the job and the parameters again, as text. So the job must be just as Job::parse() or
/// Job::load() gave it, and each parameter a Setting::word().
WEIR_CORE_API Report make_plan(const Host& host, const Job& job, const std::string& folder,
                               std::size_t shards, const Context& context = {});

/// A plan that make_plan() has written.
class ShardPlan {
 public:
  /// Reads it. It stays valid when the current directory changes.
  WEIR_CORE_API explicit ShardPlan(const std::string& folder);

  /// How reading it went. Unless that is ok, the plan is empty, and stage() and commit() give this again.
  const Report& report() const { return report_; }

  std::size_t shards() const { return shards_; }
  /// The host for stage() and commit() should look in these.
  const std::vector<std::filesystem::path>& plugin_dirs() const { return plugin_dirs_; }
  /// Where it was made. The job's paths start there, so stage() and commit() refuse any other current
  /// directory.
  const std::filesystem::path& directory() const { return directory_; }

  // The plan has the parameters, the report and the rejects, so those of the context count for nothing. Both
  // may be repeated.

  /// `weir shard`: stages the rows of one shard, counted from 0. Nothing shows in any destination.
  WEIR_CORE_API Report stage(const Host& host, std::size_t shard, const Context& context = {}) const;
  /// `weir commit`: writes the rows of all the shards, as one run would have, and runs `after`.
  WEIR_CORE_API Report commit(const Host& host, const Context& context = {}) const;

 private:
  std::shared_ptr<const core::PlanFolder> folder_;
  Report report_;
  std::size_t shards_ = 0;
  std::vector<std::filesystem::path> plugin_dirs_;
  std::filesystem::path directory_;
};

}  // namespace weir
