#include "committing/open_destinations.hpp"

#include "committing/rehearsal.hpp"
#include "planning/blame.hpp"

namespace weir::core {

void timed(Node& destination, const std::function<void(const Instance&)>& body) {
  const auto start = std::chrono::steady_clock::now();
  blaming(destination.spec, [&] { body(*destination.instance); });
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  destination.report.seconds += taken.count();
}

OpenDestinations::~OpenDestinations() {
  const Shield shield(session_);
  for (auto node = open_.rbegin(); node != open_.rend(); ++node) {
    const Instance& instance = *(*node)->instance;
    instance.tell(instance.destination().abort);
  }
}

std::uint64_t OpenDestinations::open(Node& destination) {
  session_.check_stop();
  std::uint64_t overhead = 0;
  timed(destination, [&](const Instance& instance) {
    const auto open_it = [&] {
      open_.push_back(&destination);
      instance.call(instance.destination().open, &overhead);
    };
    StepServices& services = destination.services;
    if (!services.files.output) {
      open_it();
    } else if (!partition_columns(destination.spec).empty()) {
      partitions_.try_emplace(&destination, destination);
      open_it();
    } else {
      NumberedNames names(services.files.file_system);
      services.files.output->supersede(services.file_set(), services.output_pattern, names);
      services.files.output->open_format(open_it, std::bind_front(rehearse_opening, std::cref(destination)));
    }
  });
  return overhead;
}

PartitionWriter* OpenDestinations::partitions_of(const Node& destination) {
  const auto found = partitions_.find(&destination);
  return found == partitions_.end() ? nullptr : &found->second;
}

void OpenDestinations::add_to_partitions(Node& destination, const Chunk& rows) {
  timed(destination, [&](const Instance& /*instance*/) { partitions_.at(&destination).add(rows); });
}

void OpenDestinations::put_by(Node& destination) {
  timed(destination, [&](const Instance& instance) {
    instance.call(instance.destination().prepare);
    if (auto& output = destination.services.files.output) output->put_by();
    if (auto* partitions = partitions_of(destination)) partitions->write_out();
  });
  put_by_.insert(&destination);
}

void OpenDestinations::prepare(Node& destination) {
  session_.check_stop();
  const bool has_prepared = put_by_.erase(&destination) > 0;
  timed(destination, [&](const Instance& instance) {
    if (!has_prepared) instance.call(instance.destination().prepare);
    if (auto& output = destination.services.files.output) output->prepare();
    if (auto* partitions = partitions_of(destination)) partitions->prepare();
  });
}

void OpenDestinations::commit(Node& destination) {
  timed(destination, [&](const Instance& instance) {
    instance.call(instance.destination().commit);
    if (auto& output = destination.services.files.output) output->commit();
    if (auto* partitions = partitions_of(destination)) partitions->commit();
  });
}

void OpenDestinations::hand_over(Node& destination, const TakeParcel& take) {
  timed(destination, [&](const Instance& instance) {
    instance.call(instance.destination().commit);
    StepServices& services = destination.services;
    services.files.output.value().hand_over(
        [&](Parcel parcel) { take(services.output_pattern, std::move(parcel)); });
    if (auto* partitions = partitions_of(destination)) partitions->hand_over(take);
  });
}

}  // namespace weir::core
