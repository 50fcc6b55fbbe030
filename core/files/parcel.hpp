// A file that one process has written and another will publish.
#pragma once

#include <string>

namespace weir::core {

struct Parcel {
  std::string name;    // The path at which it will appear.
  std::string ticket;  // What its store knows it by until then.
  std::string folder;  // The hidden folder that it waits in, if it is on a disk.
};

}  // namespace weir::core
