// The shape of one block's records.
#pragma once

#include <span>
#include <unordered_set>

#include "records/record_finder.hpp"
#include "records/shape.hpp"

namespace weir::json {

struct RepeatedKey {
  std::string key;
  std::uint64_t position;  // Of its record.

  std::string note() const {
    return "the key " + quote(key) + " is repeated in an object; the last value wins, here and in any others";
  }
};

struct Survey {
  Shape shape;  // Of an object. It may be incomplete if it has more than max_keys.
  bool well_formed = true;
  std::optional<RepeatedKey> repeated;  // The first.
};

/// Malformed records, and values that a repeated key overrides, count for nothing. The values of the
/// `declared` columns are checked and no more.
Survey survey(std::span<const Record> records, Appearance start,
              const std::unordered_set<std::string>& declared);

}  // namespace weir::json
