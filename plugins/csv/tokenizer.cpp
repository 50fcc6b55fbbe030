// The kernels run until a quote stands where they can't vouch for it. The record that holds it is then read a
// byte at a time, and they go on from the next.
#include "csv/tokenizer.hpp"

#include "csv/kernels.hpp"

namespace weir::csv {
namespace {

/// The kernel needs room for a field at every byte. A larger block is one giant record, and goes without.
constexpr std::size_t most_kernel_bytes = std::size_t{8} << 20;

}  // namespace

Extent whole_records(std::string_view bytes, const Dialect& dialect, bool ended,
                     std::optional<std::uint64_t> limit) {
  Extent extent;
  while (extent.size < bytes.size() && extent.records != limit) {
    if (!limit) {
      const Run run = measure_regular_records(bytes.substr(extent.size), dialect);
      extent.size += run.size;
      extent.lines += run.lines;
      if (extent.size == bytes.size()) break;
    }
    const auto record = read_record(bytes, extent.size, dialect, ended ? Sequel::Nothing : Sequel::Unknown);
    if (!record) break;
    if (record->flaw != Flaw::None && ended) extent.sequel = Sequel::Nothing;
    if (limit && !is_blank(bytes.substr(extent.size, record->end - extent.size))) ++extent.records;
    extent.lines += count_line_ends(bytes.substr(extent.size, record->next - extent.size));
    extent.size = record->next;
  }
  return extent;
}

void tokenize(std::string_view bytes, const Dialect& dialect, Sequel sequel, Index& index) {
  index.field_ends.clear();
  index.record_ends.clear();
  index.oddities.clear();
  for (std::size_t start = 0; start < bytes.size();) {
    if (bytes.size() <= most_kernel_bytes) start = index_regular_records(bytes, start, dialect, index);
    if (start == bytes.size()) break;
    const Record record = *read_record(bytes, start, dialect, sequel, &index.field_ends);
    index.oddities.push_back(
        {static_cast<std::uint32_t>(index.records().size()),
         static_cast<std::uint32_t>(count_line_ends(bytes.substr(start, record.end - start))),
         record.flaw != Flaw::None});
    index.record_ends.push(static_cast<std::uint32_t>(index.fields().size()));
    start = record.next;
  }
}

}  // namespace weir::csv
