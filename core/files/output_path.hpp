// The path of a file destination, which may have {batch} in it.
#pragma once

#include <vector>

#include "platform/descriptor.hpp"

namespace weir::core {

class OutputPath {
 public:
  explicit OutputPath(std::string written) : written_(std::move(written)) {}

  const std::string& written() const { return written_; }
  bool is_per_batch() const;
  /// Standard output, a pipe or a device: it can't be staged.
  bool is_stream() const;

  /// As the user would write the file of a batch, counted from 1.
  std::string name(std::uint64_t batch) const;
  /// Where that file really is: absolute, and past every symbolic link, even one that leads nowhere yet.
  fs::path target(std::uint64_t batch) const;
  /// The deepest folder that holds all the files.
  fs::path folder() const;

  /// The batch files that are there now, in order.
  std::vector<std::string> existing_batches() const;

  /// Equal for two paths that write to one place. Nothing for the null device, which any number may share.
  std::optional<std::string> identity() const;

 private:
  std::string written_;
};

}  // namespace weir::core
