// How much a source would read, judged without opening it.
#pragma once

#include "files/glob.hpp"
#include "job/spec.hpp"
#include "planning/session.hpp"

namespace weir::core {

struct Extent {
  enum class Size : std::uint8_t {
    Small,    // It can be read whole in a moment.
    Large,    // It may take long.
    Pipe,     // It can be read only once.
    Missing,  // Its path matches nothing.
    Unknown,  // It has no path: a server, a generator, or rows written in the job.
  };
  Size size = Size::Unknown;
  std::vector<MatchedFile> files;
};

/// More files than this are Large, whatever their bytes.
inline constexpr std::size_t most_small_files = 200;

Extent extent_of(const Session& session, const StepSpec& source);

}  // namespace weir::core
