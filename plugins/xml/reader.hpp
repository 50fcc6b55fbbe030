// One file's records, in blocks, in memory that only the largest record bounds.
#pragma once

#include <functional>
#include <weir/services.hpp>

#include "xml/parser.hpp"
#include "xml/record_path.hpp"
#include "xml/records.hpp"

namespace weir::xml {

/// An element this far within a record is one value, however it is made up.
inline constexpr std::size_t max_struct_depth = 32;

struct ReadRules {
  RecordPath record;
  TextList kept_as_xml;  // Names of elements.
  Parser::Encoding encoding = Parser::Encoding::AsDeclared;
};

/// Reads on, as File::read() does.
using ReadBytes = std::function<File::Read(char* bytes, std::size_t capacity)>;

class Reader final : private Events {
 public:
  /// `rules` must outlive it.
  Reader(const ReadRules& rules, std::string path, ReadBytes read);

  /// The records that end in the next piece of the file, which may be none. An error comes after the records
  /// that precede it.
  Records next();

  bool has_ended() const { return ended_ && !error_; }
  /// Whether the last piece was all that an endless input had.
  bool is_idle() const { return idle_; }
  /// The elements before the first record.
  const Census& census() const { return census_; }
  const RecordPath& record_path() const { return record_path_; }

 private:
  void start(std::string_view name, Attributes attributes) override;
  void end() override;
  void text(std::string_view piece) override;
  void unresolved(Error why) override;

  void read_piece();
  void skip_leading_blanks();
  Records take_whole_records();
  bool starts_record(std::string_view name, Space space);
  bool is_kept_as_xml(std::string_view name, Space space) const;
  void add_attribute(std::string_view name, std::string_view value);
  void turn_into_text(Node& element);
  std::uint32_t add_label(std::string_view label);
  std::uint32_t text_size() const {
    return static_cast<std::uint32_t>(block_.texts.size() - record_.first_text);
  }
  /// Whether the open element may become a struct, as opposed to a part of some XML text.
  bool is_structured() const { return verbatim_depth_ == 0 && open_.size() <= max_struct_depth; }
  std::size_t in_block(std::uint64_t position) const;
  void check_size() const;

  const ReadRules& rules_;
  std::string path_;
  ReadBytes read_;
  Parser parser_;

  Records block_;
  std::uint64_t block_position_ = 0;  // Of block_.input, as the parser counts.
  std::size_t parsed_ = 0;            // The bytes of block_.input before any token that is not finished.
  std::uint64_t skipped_lines_ = 0;
  bool started_ = false;
  bool ended_ = false;
  bool idle_ = false;
  std::exception_ptr error_;

  Namespaces namespaces_;
  RecordPath record_path_ = rules_.record;
  std::vector<std::string> ancestry_;
  std::vector<Space> ancestry_spaces_;
  Census census_;
  bool saw_record_ = false;

  Record record_;                   // The one being read, while `open_` has any element.
  std::vector<std::size_t> open_;   // Its open elements, counted from its first node.
  std::size_t verbatim_depth_ = 0;  // The size of `open_` at the element being kept as XML, if there is one.
};

}  // namespace weir::xml
