// Actions, which run before or after the rows.
#pragma once

#include <weir/services.hpp>

namespace weir {

/// A class derived from this has `static Description describe()` and a constructor `(const Options&,
/// Services)`, which has no effects.
class Action {
 public:
  virtual ~Action() = default;
  virtual void run() = 0;
};

}  // namespace weir
