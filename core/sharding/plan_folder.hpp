// Where everything is in a plan's folder; docs/shards.md says what each file holds.
#pragma once

#include "sharding/frame_file.hpp"
#include "sharding/manifest.hpp"

namespace weir::core {

class PlanFolder {
 public:
  /// Opens the plan that is in the folder `name`. It stays valid when the current directory changes.
  explicit PlanFolder(std::string name);
  /// A plan still to be written. Has no effects.
  PlanFolder(std::string name, Manifest manifest, const Job& job);

  /// Throws a mistake unless `name` is missing or an empty folder.
  static void check_unused(const std::string& name);
  /// Writes the folder, with plan.json last. If that fails, it takes back what it wrote.
  void create(const std::function<void()>& write_inputs) const;

  /// As the user wrote it.
  const std::string& name() const { return name_; }
  const Manifest& manifest() const { return manifest_; }
  const Job& job() const { return job_; }

  FramePath inputs() const { return frames("inputs"); }
  FramePath shard(std::size_t index) const;
  FramePath prepared() const { return frames("staged/prepared"); }
  FramePath append(std::size_t step) const { return frames("staged/append-" + std::to_string(step)); }
  FramePath committed() const { return frames("committed"); }
  fs::path staged() const { return path_ / "staged"; }
  fs::path lock() const { return path_ / "lock"; }
  fs::path done() const { return path_ / "done"; }

 private:
  FramePath frames(const std::string& file) const;

  std::string name_;
  fs::path path_;
  Manifest manifest_;
  Job job_;
};

}  // namespace weir::core
