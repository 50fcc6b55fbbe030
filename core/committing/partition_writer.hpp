// The files of a destination with `partition_by`.
//
// The step's own instance writes nowhere: it only encodes the rows, which finds the bad ones while they still
// have their origins. The rest wait in a spool. Before a commit, each partition in turn is written by an
// instance of its own, so any number of them need one open file and one encoder's memory.
#pragma once

#include <map>

#include "committing/partition_spool.hpp"
#include "planning/node.hpp"

namespace weir::core {

/// `path` is the parcel's, before it got its numbers.
using TakeParcel = std::function<void(const std::string& path, Parcel parcel)>;

class PartitionWriter {
 public:
  explicit PartitionWriter(Node& destination);

  /// Rows of the step's input.
  void add(const Chunk& rows);
  /// Stages the rows that have been added.
  void write_out();
  void prepare();
  void commit();
  void hand_over(const TakeParcel& take);

 private:
  FileWriter& file_at(const std::string& path, NumberedNames& names);
  void check_is_own_file(const OutputPath& path);

  Node& destination_;
  std::string pattern_;
  FileSet set_;
  OutputSettings settings_;
  StepServices services_;
  std::optional<PartitionSpool> spool_;
  /// By path. One is null once it is committed, unless it counts batches.
  std::map<std::string, std::unique_ptr<FileWriter>> files_;
  std::map<std::string, std::string> paths_by_identity_;
  std::vector<std::string> staged_;
};

}  // namespace weir::core
