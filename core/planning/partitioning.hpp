// The option `partition_by` of a file destination: which file a row goes to, and with which columns.
#pragma once

#include <map>
#include <weir/column.hpp>

#include "job/spec.hpp"

namespace weir::core {

/// The columns that the step's `partition_by` names. Empty for any other step.
std::vector<std::string> partition_columns(const Usage& step);

/// Throws a mistake where `partition_by` and the path don't agree.
void check_partition_path(const StepSpec& step);

/// A glob for the files of all partitions. `path` is the step's, or one made of it.
std::string glob_of_partitions(const StepSpec& step, const std::string& path);

/// For a destination with no `partition_by`: a warning if its path has a column's name in braces.
std::optional<std::string> warning_of_braces(const StepSpec& step, const Schema& input);

class Partitioning {
 public:
  /// Throws where the input's columns won't do.
  Partitioning(const StepSpec& step, const Schema& input);

  /// The input, less the columns that their folders stand for.
  const Schema& file_schema() const { return file_schema_; }
  Chunk file_columns(const Chunk& rows) const;

  /// Each row's file, where `path` has the columns' names in braces. Any thread may call it.
  std::vector<std::string> paths(const std::string& path, const Chunk& rows,
                                 std::map<std::size_t, Error>& bad) const;

 private:
  struct Key {
    std::string name;
    std::size_t place;  // In the input.
    bool is_folder;     // It stands as name={name}.
  };

  static std::string spelling(const Key& key, const Column& texts, std::size_t row);

  std::vector<Key> keys_;
  std::vector<std::size_t> kept_;  // The places of file_schema()'s columns in the input.
  Schema file_schema_;
};

}  // namespace weir::core
