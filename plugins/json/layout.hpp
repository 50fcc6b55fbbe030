// The two ways in which records stand in a file.
#pragma once

#include "blocks/blocks.hpp"
#include "records/record_finder.hpp"

namespace weir::json {

class Layout {
 public:
  virtual ~Layout() = default;

  /// It must not outlive the layout.
  virtual std::unique_ptr<Framer> make_framer() const = 0;

  /// The records of a block that such a framer cut, each fit for JsonParser::parse().
  virtual std::vector<Record> records_of(const Block& block) const = 0;

  /// Whether the block's first record is a whole document that a pointer could have led into.
  virtual bool starts_with_document(const Block& /*block*/) const { return false; }

  /// What to try for a record that is not JSON.
  virtual std::string hint_for_malformed() const { return {}; }
};

/// Each line that is not blank is a record. With a pointer, or where it is an array of objects, it is a
/// document.
std::unique_ptr<Layout> line_layout(std::optional<Pointer> pointer);

/// Any number of documents, one after another.
std::unique_ptr<Layout> document_layout(Pointer pointer);

}  // namespace weir::json
