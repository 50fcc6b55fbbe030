// The summary of a file of staged events, and of the commit's own records.
//
// It is a number of flags, and then for each step its rows in, out and rejected, its batches, its largest
// batch, whether it has committed, and its microseconds. With the flag `has_changes`, each step ends with the
// rows that it inserted, updated and deleted. With `has_parcels`, the steps follow a count of parcels, and
// each one's step, path, name, ticket and folder.
#pragma once

#include "bytes/packed.hpp"
#include "files/parcel.hpp"
#include "planning/node.hpp"
#include "planning/plan.hpp"

namespace weir::core {

/// A file that a shard has written.
struct StepParcel {
  std::size_t step;  // The destination's index.
  std::string path;  // Before it got its numbers.
  Parcel parcel;
};

struct Summary {
  /// With the counts of each node.
  static Summary of(Plan& plan) {
    Summary summary;
    for (const Node& node : plan.nodes()) summary.steps.push_back(node.report);
    return summary;
  }

  static Summary unpack(std::string_view bytes) {
    Unpacker in(bytes);
    const std::uint64_t flags = in.number();
    Summary summary{(flags & has_stopped_short) != 0};
    summary.parcels.resize((flags & has_parcels) != 0 ? in.count() : 0);
    for (auto& [step, path, parcel] : summary.parcels) {
      step = in.number<std::size_t>();
      for (std::string* text : {&path, &parcel.name, &parcel.ticket, &parcel.folder}) *text = in.text();
    }
    while (!in.rest().empty()) {
      StepReport& step = summary.steps.emplace_back();
      for (const auto count : counts) step.*count = in.number();
      step.committed = in.number<bool>();
      step.seconds = static_cast<double>(in.number()) / 1e6;
      if ((flags & has_changes) == 0) continue;
      for (const auto count : changes) step.*count = in.number();
    }
    return summary;
  }

  std::string pack() const {
    Packer out;
    out.number(has_changes | (stops_short ? has_stopped_short : 0) | (parcels.empty() ? 0 : has_parcels));
    if (!parcels.empty()) out.number(parcels.size());
    for (const auto& [step, path, parcel] : parcels)
      out.number(step).text(path).text(parcel.name).text(parcel.ticket).text(parcel.folder);
    for (const auto& step : steps) {
      for (const auto count : counts) out.number(step.*count);
      out.number(step.committed).number(step.seconds * 1e6);
      for (const auto count : changes) out.number(step.*count);
    }
    return std::string(out.view());
  }

  /// Gives a node the counts that it had then.
  void restore_counts(Node& node) const {
    const StepReport& then = steps.at(node.index);
    for (const auto count : counts) node.report.*count = then.*count;
    for (const auto count : changes) node.report.*count = then.*count;
    node.report.committed = then.committed;
  }

  bool stops_short = false;       // At a bad row that fails the job.
  std::vector<StepReport> steps;  // Without their names.
  std::vector<StepParcel> parcels;

 private:
  static constexpr std::uint64_t has_stopped_short = 1;
  static constexpr std::uint64_t has_changes = 2;
  static constexpr std::uint64_t has_parcels = 4;
  static constexpr std::array changes{&StepReport::inserted, &StepReport::updated, &StepReport::deleted};
  static constexpr std::array counts{&StepReport::rows_in, &StepReport::rows_out, &StepReport::rows_rejected,
                                     &StepReport::batches, &StepReport::largest_batch_bytes};
};

}  // namespace weir::core
