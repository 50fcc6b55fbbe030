// The notes for a key whose values are of several types, or whose numbers may be codes such as 2.1 and 2.10.
#pragma once

#include "notes/notes.hpp"
#include "records/columns.hpp"

namespace weir::json {

/// Adds a finding for each such key, at any depth, of a column that is not declared. `shape` is the records'.
void note_types(const Shape& shape, const Columns& columns, std::span<const InputFile> files, Notes& notes);

/// After a sample: has such numbers get their note when they turn up. `notes` must outlive the reading.
void watch_late_zeros(const Shape& shape, Columns& columns, Notes& notes);

}  // namespace weir::json
