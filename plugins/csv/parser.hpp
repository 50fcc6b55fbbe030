// The second pass: a block's rows become a chunk, a column at a time.
#pragma once

#include "csv/rows.hpp"
#include "inference/typing.hpp"

namespace weir::csv {

/// What is known of one file once its preamble is read.
struct FileLayout {
  std::string path;
  Preamble preamble;
  std::vector<std::size_t> columns;  // The place in the schema of each of its fields.
};

inline Origin origin_of(const Block& block, const Preamble& preamble) {
  return {block.file, preamble.dialect.delimiter == ','};
}

class Parser {
 public:
  Parser(const Spelling& spelling, std::vector<TypedColumn> columns)
      : spelling_(spelling), columns_(std::move(columns)), uses_(columns_.size(), Use::Used) {}

  void set_needs(const Needs& needs);

  /// Emits or rejects each of the `rows` of `block`.
  void parse(const Block& block, const FileLayout& file, Rows& rows, SourceOutput& out) const;

 private:
  Chunk read_columns(const Block& block, const FileLayout& file, Rows& rows, std::vector<BadCell>& bad) const;

  const Spelling& spelling_;
  std::vector<TypedColumn> columns_;
  std::vector<Use> uses_;
};

}  // namespace weir::csv
