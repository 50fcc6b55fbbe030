// A JSON source's columns: those that were inferred, those that were declared, and `extra`.
#pragma once

#include <map>
#include <mutex>

#include "notes/notes.hpp"
#include "records/survey.hpp"
#include "text/late_zeros.hpp"

namespace weir::json {

struct Columns {
  Schema keyed;                                                  // One for each key of a record.
  std::vector<bool> declared;                                    // For each of those.
  std::optional<std::string> extra;                              // The last column, for all other keys.
  TextList sometimes_absent;                                     // The keys that some records lack.
  std::map<std::string, std::shared_ptr<LateZeros>> late_zeros;  // After a sample, by a key's dotted path.

  Schema schema() const;
  TableFacts facts() const;
};

/// Gathers the surveys of blocks, which may come in any order and on many threads.
class Inference {
 public:
  Inference(Schema declared, std::optional<std::string> extra);

  /// Gives whether every one of the records is well formed. Throws once there are too many keys.
  bool add(std::span<const Record> records, Appearance start);

  /// `whole` says that no record is left unseen. Makes a note of each declared column that no record has.
  Columns columns(bool whole, Notes& notes) const;

  const Shape& shape() const { return shape_; }

  /// The earliest, and the place of its block.
  const std::optional<std::pair<Appearance, RepeatedKey>>& repeated() const { return repeated_; }

 private:
  Error too_many_keys() const;

  Schema declared_;
  std::optional<std::string> extra_;
  std::unordered_set<std::string> not_inferred_;

  std::mutex mutex_;
  Shape shape_;
  std::size_t key_count_ = 0;
  std::optional<std::pair<Appearance, RepeatedKey>> repeated_;
};

}  // namespace weir::json
