// Taking only the records that are new, by a value that only grows.
//
// The state is {"version": 1, "cursor": KEY, "greatest": VALUE, "seen": [DIGEST, ...]}, where `seen` has an
// entry for each record that has been read with the greatest value.
#pragma once

#include <set>

#include "hashing/digest.hpp"
#include "http/json_lookup.hpp"

namespace weir::http {

class Cursor {
 public:
  /// `state` is empty for the first run. Throws if it is another cursor's.
  Cursor(std::string key, std::string_view state);

  /// The greatest value that an earlier run has read.
  const std::optional<JsonScalar>& start() const { return start_.value; }
  /// Whether a record is to be read. Buffer::padding bytes must follow it.
  bool admits(std::string_view record);
  /// How many records were left out for having no value.
  std::uint64_t nulls_left_out() const { return nulls_left_out_; }

  std::string state() const;

 private:
  struct Mark {
    std::optional<JsonScalar> value;
    std::multiset<Digest> seen;
  };

  void load(std::string_view state);
  std::strong_ordering order(const JsonScalar& a, const JsonScalar& b) const;

  std::vector<json::Pointer::Step> key_;  // Of one step.
  JsonParser parser_{NonFinite::Taken};
  bool is_first_run_;
  Mark start_;  // Each digest goes once its record has come again.
  Mark greatest_;
  std::uint64_t nulls_left_out_ = 0;
};

}  // namespace weir::http
