// The source `http`. Each page is a split. Those that inference has seen wait in a scratch file.
#pragma once

#include <deque>
#include <weir/plugin.hpp>

#include "http/cursor.hpp"
#include "http/pages.hpp"
#include "notes/notes.hpp"
#include "records/record_reader.hpp"

namespace weir::http {

class HttpSource final : public Source {
 public:
  static Description describe();
  static void check(const Options& options, Services services);
  static std::optional<Remembering> remembers(const Options& options, Services services);
  HttpSource(const Options& options, SourceSetup& setup);

  void start(const Needs& needs) override;
  std::unique_ptr<Split> next_split() override;

  /// Pages come in any order of the cursor, so only their end is a place to go on from.
  std::optional<std::uint64_t> next_stop(std::uint64_t records) override;
  std::string save_state(std::uint64_t records, bool is_last) override;

 private:
  /// The records of a page that are to be read.
  struct Page {
    std::vector<json::Record> records() const;

    Buffer text;  // The records, with a space after each.
    std::vector<std::uint32_t> sizes;
    std::uint64_t first_record = 0;
  };

  struct WaitingPage {
    std::uint64_t offset;  // Of its text, in the scratch file. Its sizes follow.
    std::size_t bytes;
    std::size_t records;
    std::uint64_t first_record;
  };

  std::optional<Page> fetch_page();
  void infer(const Options& options);
  void put_aside(const Page& page);
  Page take_back();
  void check_cursor_is_column() const;

  Services services_;
  Notes notes_;
  Pages pages_;
  std::optional<std::string> cursor_key_;
  std::optional<Cursor> cursor_;
  std::uint64_t records_ = 0;
  bool has_ended_ = false;

  std::optional<File> scratch_;
  std::uint64_t scratch_size_ = 0;
  std::deque<WaitingPage> waiting_;

  json::Columns columns_;
  std::optional<json::RecordReader> reader_;
};

}  // namespace weir::http
