// Records in the order of their keys, in pages that are in memory or in a temporary file.
#pragma once

#include <mutex>
#include <weir/services.hpp>

#include "spill/record.hpp"

namespace weir::spill {

/// A temporary file that several threads add to. It is made with its first bytes.
class Shelf {
 public:
  explicit Shelf(Services services) : services_(services) {}

  /// Gives where the bytes lie.
  std::uint64_t add(std::string_view bytes);
  void read(std::uint64_t offset, std::size_t size, Buffer& into) const;

 private:
  Services services_;
  std::mutex mutex_;
  std::optional<File> file_;
  std::uint64_t size_ = 0;
};

class Run {
 public:
  /// With no shelf, it stays in memory.
  Run(std::shared_ptr<Shelf> shelf, std::size_t page_bytes)
      : shelf_(std::move(shelf)), page_bytes_(page_bytes) {}

  /// Gives whether the record starts a page. Keys must not fall.
  bool add(const Record& record);
  /// After the last record.
  void close();

  std::size_t pages() const { return places_.size(); }
  std::uint64_t bytes() const { return bytes_; }
  /// What reading it takes in memory, beside what it holds.
  std::size_t reading_bytes() const { return shelf_ ? largest_page_ : 0; }
  /// A page in memory can be loaded only once.
  void load(std::size_t page, Buffer& into);

 private:
  struct Place {
    std::uint64_t offset;
    std::size_t size;
  };

  void end_page();

  std::shared_ptr<Shelf> shelf_;
  std::size_t page_bytes_;
  Buffer open_page_;
  std::vector<Place> places_;
  std::vector<Buffer> held_;
  std::uint64_t bytes_ = 0;
  std::size_t largest_page_ = 0;
};

/// Reads runs as one. Of equal keys, that of the earlier run comes first.
class Merge {
 public:
  explicit Merge(std::vector<Run> runs);

  /// Nothing at the end. A record lasts until the next call.
  std::optional<Record> next();

 private:
  struct Reader {
    std::optional<Record> next();

    Run run;
    std::size_t next_page = 0;
    Buffer page = {};
    std::size_t at = 0;
  };

  struct Head {
    bool precedes(const Head& other) const {
      const int order = record.compare(other.record);
      return order != 0 ? order < 0 : reader < other.reader;
    }

    Ranked record;
    std::size_t reader;
  };

  void sink_top();

  std::vector<Reader> readers_;
  std::vector<Head> heap_;  // With the least on top.
  bool has_given_top_ = false;
};

}  // namespace weir::spill
