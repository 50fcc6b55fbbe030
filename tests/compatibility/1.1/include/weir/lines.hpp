// Text files, a line at a time, for a RowSource.
#pragma once

#include <weir/detail/line_reader.hpp>
#include <weir/row_source.hpp>

namespace weir {

/// Calls `take(line)` for each line of a file, without its LF or CRLF, and tells `out` where it is. A line
/// that is not UTF-8 is a bad row, and so is one for which `take` throws bad_row(), which it must do before
/// it emits. A line of more than 64 MiB is a failure.
template <class Take>
void read_lines(Services services, const std::string& path, SourceEmitter& out, Take take) {
  File file = services.open(path);
  detail::LineReader lines(services, path, detail::LineReader::LoneCr::IsText,
                           [&](char* bytes, std::size_t capacity) { return file.read(bytes, capacity); });
  while (true) {
    if (lines.is_idle()) out.flush();
    const auto line = lines.next();
    if (!line) return;
    out.at(path, lines.number());
    try {
      if (auto fault = detail::utf8_fault(*line)) throw std::move(*fault);
      take(*line);
    } catch (const Error& error) {
      if (error.fault != Fault::BadRow) throw;
      out.reject(error, *line);
    }
  }
}

}  // namespace weir
