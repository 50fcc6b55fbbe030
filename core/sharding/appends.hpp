// Adding to a file exactly once, although a kill can come in the middle of it.
//
// Before the first byte is added, the plan's folder gets the bytes and a record of where in which file they
// will start. A repeat finds out from the file how far they got, and adds the rest.
#pragma once

#include "planning/session.hpp"
#include "sharding/frame_file.hpp"

namespace weir::core {

/// Records that the bytes of `staged` are about to follow the `size` that `target` has.
void record_append(const FramePath& record, const fs::path& staged, const fs::path& target,
                   std::uint64_t size);

/// Gives false if there is no record. Throws, and changes nothing, if something else has been written where
/// the rest would go.
bool finish_append(const FramePath& record, const Session& session);

}  // namespace weir::core
