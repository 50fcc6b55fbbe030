// Text files, a line at a time, for a RowSource.
#pragma once

#include <weir/row_source.hpp>

namespace weir {

/// Calls `take(line)` for each line of a file, without its LF or CRLF, and tells `out` where it is. A line
/// that is not UTF-8 is a bad row, and so is one for which `take` throws bad_row(), which it must do before
/// it emits. A line of more than 64 MiB is a failure.
template <class Take>
void read_lines(Services services, const std::string& path, SourceEmitter& out, Take take) {
  constexpr std::size_t block = std::size_t{64} << 10;
  constexpr std::size_t longest = std::size_t{64} << 20;
  std::uint64_t number = 0;
  const auto hand_on = [&](std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    out.at(path, ++number);
    try {
      if (utf8_prefix(line) != line.size())
        throw bad_row("the line is not UTF-8")
            .with_hint("name the file's encoding in the option \"encoding\"");
      take(line);
    } catch (const Error& error) {
      if (error.fault != Fault::BadRow) throw;
      out.reject(error, line);
    }
  };

  File file = services.open(path);
  std::string held;  // Between reads: the start of a line.
  for (bool ended = false; !ended;) {
    services.stop_if_cancelled();
    const std::size_t old = held.size();
    if (old > longest) throw failure("the line is longer than 64 MiB").in_file(path, number + 1);
    held.resize(old + block);
    const File::Read read = file.read(held.data() + old, block);
    held.resize(old + read.count);
    ended = read.ended;

    std::size_t begin = 0;
    for (auto end = held.find('\n', old); end != std::string::npos; end = held.find('\n', begin)) {
      hand_on(std::string_view(held).substr(begin, end - begin));
      begin = end + 1;
    }
    held.erase(0, begin);
    if (!ended && read.count < block) out.flush();
  }
  if (!held.empty()) hand_on(held);
}

}  // namespace weir
