// Adding rows to a file that is there: under its header by name, and in its dialect.
#pragma once

#include <weir/services.hpp>

#include "csv/encoder.hpp"

namespace weir::csv {

/// Reads `existing`, the file at `path`, and changes `format` to suit it. Gives what must be written before
/// the first new row: `header` if the file has no table yet, or a missing line end. Throws a failure if a
/// column of `schema` has no place in it.
std::string continue_file(File& existing, const std::string& path, const LayoutOptions& options,
                          const Schema& schema, const std::string& header, LineFormat& format);

}  // namespace weir::csv
