// A sheet's records made into chunks.
#pragma once

#include <weir/source.hpp>

#include "xlsx/survey.hpp"

namespace weir::xlsx {

/// Emits or rejects each of the rows that are packed in `bytes`.
void emit_records(std::string_view bytes, const std::string& file, const Places& places,
                  const Survey::Columns& columns, const Needs& needs, SourceOutput& out);

}  // namespace weir::xlsx
