// The path of a file destination, which may have {batch} in it.
#pragma once

#include "files/file_system.hpp"

namespace weir::core {

inline constexpr std::string_view batch_mark = "{batch}";
inline constexpr std::string_view shard_mark = "{shard}";
inline constexpr std::size_t least_number_digits = 5;

/// With the number in place of each `mark`.
std::string with_number(std::string path, std::string_view mark, std::uint64_t number);

bool has_run_number(std::string_view path);
/// With the number in place of each {run}.
std::string with_run_number(std::string path, std::uint64_t run);

class OutputPath {
 public:
  OutputPath(FileSystem& file_system, std::string written)
      : file_system_(file_system), written_(std::move(written)) {}

  FileSystem& file_system() const { return file_system_; }
  const std::string& written() const { return written_; }
  bool is_per_batch() const;
  /// Standard output, a pipe or a device: it can't be staged.
  bool is_stream() const { return file_system_.is_stream(written_); }
  /// See FileSystem::identity.
  std::optional<std::string> identity() const { return file_system_.identity(name(1)); }

  /// As the user would write the file of a batch, counted from 1.
  std::string name(std::uint64_t batch) const;
  /// The deepest folder that holds the files of all batches. Empty without {batch}.
  fs::path batch_folder() const;
  /// The batch files that are there now, in order.
  std::vector<std::string> existing_batches() const;

 private:
  FileSystem& file_system_;
  std::string written_;
};

}  // namespace weir::core
