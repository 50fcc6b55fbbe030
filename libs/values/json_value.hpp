// JSON text read into a column of a known type.
#pragma once

#include <optional>
#include <weir/builder.hpp>

namespace weir {

/// Appends the one JSON value in `text`, which needs no padding. Where it is not JSON, or doesn't fit the
/// builder's type without loss, appends nothing and gives the reason as a bad row.
std::optional<Error> append_json(Builder& builder, std::string_view text);

}  // namespace weir
