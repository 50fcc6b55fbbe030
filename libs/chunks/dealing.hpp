// How a plan deals the parts of an input to its shards. The host does it, and a source may foresee it.
#pragma once

#include <algorithm>
#include <cstddef>

namespace weir {

/// Gives the parts, in their order, each to the shard in which its middle lies.
class Dealer {
 public:
  Dealer(double total_size, std::size_t shards) : total_size_(std::max(total_size, 1.0)), shards_(shards) {}

  std::size_t shard_of_next(double size) {
    const double middle = (dealt_ + size / 2) / total_size_;
    dealt_ += size;
    return std::min(static_cast<std::size_t>(middle * static_cast<double>(shards_)), shards_ - 1);
  }

 private:
  double total_size_;
  std::size_t shards_;
  double dealt_ = 0;
};

}  // namespace weir
