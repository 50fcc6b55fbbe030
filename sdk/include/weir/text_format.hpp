// Destinations that write each row as some bytes of a file.
#pragma once

#include <weir/destination.hpp>

namespace weir {

/// A file format whose rows are encoded one by one. Its description says writes_text() if its bytes are
/// UTF-8, and appends() if it has no footer. The host does the rest: `path`, `mode`, `{batch}`, `encoding`,
/// compression and atomic replacement.
class TextFormat : public Destination {
 public:
  /// What stands around and between the rows of a file. All of it counts towards a batch's size.
  struct Frame {
    std::string header;
    std::string separator;
    std::string footer;
  };

  WEIR_APART TextFormat(DestinationSetup& setup, Frame frame)
      : services_(setup.services()), file_per_batch_(setup.file_per_batch()), frame_(std::move(frame)) {
    setup.encoded = Schema{{"bytes", Kind::Binary}};
  }

  /// Gives a binary column with the bytes of each row, each led by the frame's separator. A rejected row has
  /// any value. It runs on many threads at once.
  virtual Column encode_rows(const Chunk& chunk, BadRows& bad) const = 0;

  /// With "mode": "append", called before any row is encoded with the file that is there, unless that is
  /// empty. Gives what to write in place of the header, such as a missing line end.
  virtual std::string resume(File& /*existing*/) { return {}; }

  void open() final {
    if (!file_per_batch_) start_file();
  }

  std::uint64_t batch_overhead() const final {
    const std::size_t around = frame_.header.size() + frame_.footer.size();
    return around - std::min(around, frame_.separator.size());
  }

  WEIR_APART Chunk encode(const Chunk& chunk, std::span<std::uint64_t> costs, BadRows& bad) const final {
    Chunk encoded{chunk.rows, {encode_rows(chunk, bad)}};
    for (std::size_t row = 0; row < chunk.rows; ++row) costs[row] = encoded[0].range(row).size();
    return encoded;
  }

  WEIR_APART void write(const Chunk& piece, BadRows& /*bad*/) final {
    File& file = file_ ? *file_ : start_file();
    const std::size_t needless_separator = has_rows_ ? 0 : frame_.separator.size();
    has_rows_ = true;
    file.write(piece[0].all_bytes().substr(needless_separator));
  }

  void end_batch(BadRows& /*bad*/) final {
    if (file_per_batch_) finish();
  }

  void finish() final {
    if (file_) file_->write(frame_.footer);
    file_.reset();
  }

 private:
  WEIR_APART File& start_file() {
    OutputFile output = services_.create();
    output.file.write(output.existing ? resume(*output.existing) : frame_.header);
    has_rows_ = false;
    return file_.emplace(std::move(output.file));
  }

  Services services_;
  bool file_per_batch_;
  Frame frame_;
  std::optional<File> file_;
  bool has_rows_ = false;
};

}  // namespace weir
