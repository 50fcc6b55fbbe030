// File formats, a row at a time.
#pragma once

#include <weir/text_format.hpp>

namespace weir {

/// A class derived from this has `static Description describe()` and a constructor
/// `(const Options&, DestinationSetup&)`, which has no effects. TextFormat has the rest.
class RowFormat : public TextFormat {
 public:
  RowFormat(DestinationSetup& setup, const Frame& frame)
      : TextFormat(setup, frame), separator_(frame.separator) {}

  /// Appends a row's bytes, without the separator, or throws bad_row(). It runs on many threads at once.
  virtual void encode_row(Row row, std::string& out) const = 0;

  Column encode_rows(const Chunk& chunk, BadRows& bad) const final {
    Builder rows(Kind::Binary);
    std::string bytes;
    for (std::size_t row = 0; row < chunk.rows; ++row) {
      bytes = separator_;
      try {
        encode_row({chunk, row}, bytes);
      } catch (const Error& error) {
        if (error.fault != Fault::BadRow) throw;
        bad.reject(row, error);
      }
      rows.append<Binary>(bytes);
    }
    return rows.finish();
  }

 private:
  std::string separator_;
};

}  // namespace weir
