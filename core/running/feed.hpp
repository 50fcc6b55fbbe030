// Stands in for a plan's sources, with the events that other processes made of them.
#pragma once

#include <functional>

#include "planning/node.hpp"

namespace weir::core {

class Lane;

/// A split, freed when this is destroyed.
using OwnedSplit = std::unique_ptr<void, std::function<void(void*)>>;

/// It is called as a source would be, and what it throws is that source's failure.
class Feed {
 public:
  virtual ~Feed() = default;
  virtual OwnedSplit next_split(Node& source) = 0;
  virtual void read(void* split, Lane& lane) = 0;
};

}  // namespace weir::core
