// One Parquet file, open to read.
#pragma once

#include <parquet/arrow/reader.h>

#include <weir/need.hpp>

#include "parquet/old_calendar.hpp"
#include "parquet/streams.hpp"

namespace weir::pq {

/// The parts of a file to read.
struct Selection {
  Needs needs;              // For the file's own schema. Each field that is used has a leaf that is.
  std::vector<int> leaves;  // Parquet's columns, in order.
};

/// Several threads may use one at once, each through a reader of its own.
class InputParquet {
 public:
  /// Reads the footer. The old INT96 timestamps will be read in `int96_unit`.
  InputParquet(std::shared_ptr<InputStream> stream, std::string path, arrow::TimeUnit::type int96_unit);

  const std::string& path() const { return path_; }
  const Schema& schema() const { return schema_; }
  /// The same, but untyped wherever the footer shows that there are only nulls.
  Schema valued_schema() const;
  const OldCalendar& calendar() const { return calendar_; }
  const parquet::FileMetaData& metadata() const { return *metadata_; }
  const parquet::arrow::SchemaManifest& manifest() const { return outline_->manifest(); }

  /// Says that these columns of a row group will soon be read.
  void expect(int row_group, std::span<const int> leaves) const;

  int row_groups() const;
  std::int64_t rows_in(int row_group) const;

  /// What to read where the columns of `merged` are needed so.
  Selection select(const Schema& merged, const Needs& needs) const;

  /// A reader that holds a page of each of `leaves` columns in memory, not a row group.
  std::unique_ptr<parquet::arrow::FileReader> reader(std::size_t leaves) const;

  /// What the file's INT96 timestamps ask of a unit. They may span more than 64 bits of nanoseconds do.
  struct Int96Range {
    bool has_nanos = false;
    bool too_far_for_nanos = false;
  };
  Int96Range scan_int96(Services services) const;

  /// Gives what `body` gives, and words what Arrow throws in it as damage to this file.
  template <class Body>
  decltype(auto) guard(Body body) const {
    try {
      return body();
    } catch (const std::exception&) {
      explain();
    }
  }

 private:
  [[noreturn]] void explain() const;

  std::shared_ptr<InputStream> stream_;
  std::string path_;
  arrow::TimeUnit::type int96_unit_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::unique_ptr<parquet::arrow::FileReader> outline_;  // Only asked for its schema.
  Schema schema_;
  OldCalendar calendar_;
};

}  // namespace weir::pq
