#include "sharding/publisher.hpp"

#include "files/batch_files.hpp"
#include "planning/plan.hpp"

namespace weir::core {

Publisher::Publisher(Node& destination, std::span<const StepParcel> parcels, bool has_begun)
    : settings_(destination.services.files.output.value().settings()) {
  StepServices& services = destination.services;
  FileSystem& file_system = services.files.file_system;
  const OutputPath path = services.files.output->path();
  const FileSet set = services.file_set();
  destination.instance->stand_down();
  services.files.output.reset();

  std::set<std::string> paths;
  if (!destination.partitioning) paths.insert(services.output_pattern);
  for (const StepParcel& each : parcels) paths.insert(each.path);
  NumberedNames names(file_system);
  std::vector<std::string> existing;
  for (const std::string& each : paths) std::ranges::copy(set.all(each, names), std::back_inserter(existing));
  if (path.is_per_batch() && !has_begun) check_may_replace_batches(existing, settings_);
  if (parcels.empty() && existing.empty()) return;

  settings_.shared = nullptr;
  stage_ = file_system.stage(parcels.empty() ? existing.front() : parcels.front().parcel.name, {}, settings_);
  std::set<std::string> superseded(existing.begin(), existing.end());
  for (const StepParcel& each : parcels) {
    stage_->adopt(each.parcel);
    superseded.erase(each.parcel.name);
  }
  for (const std::string& name : superseded) stage_->remove(name);
}

void Publisher::publish() {
  if (stage_) stage_->commit();
}

void check_parcels(Plan& plan, std::span<const StepParcel> parcels) {
  std::vector<FileSystem*> file_systems;
  for (Node& node : plan.nodes()) file_systems.push_back(&node.services.files.file_system);
  for (const StepParcel& each : parcels) file_systems.at(each.step)->check_parcel(each.parcel);
}

}  // namespace weir::core
