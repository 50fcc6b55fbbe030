// Records made into chunks.
#pragma once

#include <mutex>
#include <weir/source.hpp>

#include "records/columns.hpp"

namespace weir::json {

/// Many threads may use it at once. Each borrows a parser and builders that an earlier call has warmed.
class RecordReader {
 public:
  /// What is known of a run of records.
  struct Origin {
    std::string file;
    Unit unit = Unit::Line;
    bool well_formed = false;
    std::string hint_for_malformed;
  };

  RecordReader(Columns columns, Needs needs, std::size_t chunk_rows);
  ~RecordReader();

  /// Emits or rejects each record. Gives the first repeated key that it came upon.
  std::optional<RepeatedKey> read(std::span<const Record> records, const Origin& origin, SourceOutput& out);

 private:
  class Rows;

  std::unique_ptr<Rows> borrow();

  Columns columns_;
  Need need_;  // Of a struct of the keyed columns.
  bool extra_needed_ = false;
  std::size_t chunk_rows_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Rows>> spare_;
};

}  // namespace weir::json
