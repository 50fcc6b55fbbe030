// Finds the records in JSON documents of any size.
#pragma once

#include <memory>

#include "json/json_scanner.hpp"
#include "records/pointer.hpp"

namespace weir::json {

struct Record {
  explicit Record(std::string_view text_ = {}, std::uint64_t position_ = 0)
      : text(text_), position(position_) {}

  std::string_view text;
  std::uint64_t position;        // The line on which it starts, or its number.
  std::unique_ptr<Error> fault;  // Set where it is already known to be a bad row.
};

/// Follows a pointer through each of a run of documents. The records are the elements of the array that it
/// leads to, or the one value there. Everything around them is checked against the grammar and let go. A
/// record is only measured, so that its own mistakes make it a bad row and no more.
class RecordFinder {
 public:
  /// Starts before a document. The pointer must outlive the finder.
  explicit RecordFinder(const Pointer& pointer) : pointer_(&pointer) {}
  /// Starts at a record for which another finder gave this context().
  RecordFinder(const Pointer& pointer, std::uint64_t context);

  /// The next whole record. Where it gives none, the cursor has gone as far as it can, and the next call must
  /// bring the text from there on. Throws a bad row, after which the finder is of no more use.
  std::optional<Record> next(JsonCursor& cursor);

  /// Throws if the text can't end here, on `line`.
  void finish(std::uint64_t line) const;

  /// Where the record that next() just gave stands in its document.
  std::uint64_t context() const;

  /// Whether next() stopped at a record that has not all arrived.
  bool at_record() const { return at_record_; }

 private:
  std::size_t depth() const { return scanner_.open().size(); }
  bool is_on_path() const { return depth() == path_depth_; }

  bool pass_key(JsonCursor& cursor);
  void pass_close(JsonCursor& cursor);
  bool is_chosen() const;
  bool pass_value(JsonCursor& cursor);
  std::optional<Record> take_record(JsonCursor& cursor);
  Error no_match(const JsonCursor& cursor, const std::string& why) const;

  const Pointer* pointer_;
  JsonScanner scanner_{NonFinite::Taken};
  std::size_t path_depth_ = 0;  // How many of the open brackets lead to the records, their array's included.
  bool found_ = false;          // In this document.
  bool at_record_ = false;

  // Of the innermost array or object on the path:
  std::size_t index_ = 0;
  bool key_matches_ = false;
  std::vector<std::string> other_keys_;
};

}  // namespace weir::json
