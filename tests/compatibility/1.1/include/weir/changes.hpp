// For destinations that update and delete rows. abi/changes.h gives the details.
#pragma once

#include <weir/abi/changes.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace weir {

/// Counts of rows.
struct Changes {
  std::uint64_t inserted = 0;
  std::uint64_t updated = 0;
  std::uint64_t deleted = 0;

  Changes& operator+=(const Changes& more) {
    inserted += more.inserted;
    updated += more.updated;
    deleted += more.deleted;
    return *this;
  }
};

/// What a destination asks to be shown.
struct Sight {
  bool rows = false;      // Each row of its input, before that is encoded.
  bool first = false;     // With `rows`: all those of a commit, before any of them is encoded.
  bool bad_rows = false;  // Those set aside here or in a step above.
};

/// A row that was set aside.
struct RejectedRow {
  std::string_view record;
  /// For each column of the input: which member of the JSON object `record` has its value, or WEIR_NO_ORIGIN.
  std::span<const std::size_t> places;
};

}  // namespace weir
