// Feeds a layout's framer as a file that arrives in pieces would. Tests and the fuzzer share it.
#pragma once

#include "json/layout.hpp"

namespace weir::test {

struct Framed {
  std::vector<std::pair<std::uint64_t, std::string>> records;  // Each one's line and text.
  std::optional<Error> error;
};

/// A copy of `text`, followed by bytes that would mislead whoever read them.
inline Buffer with_hostile_padding(std::string_view text) {
  Buffer padded;
  padded.append(text);
  char* end = padded.room(0);
  for (std::size_t i = 0; i < Buffer::padding; ++i) end[i] = "\n}\"]"[i % 4];
  return padded;
}

/// `piece` more bytes arrive whenever the framer can't go on, and each cut takes at most `limit` records.
inline Framed frame(const json::Layout& layout, std::string_view text, std::size_t piece,
                    std::optional<std::uint64_t> limit = std::nullopt) {
  Framed framed;
  const auto framer = layout.make_framer();
  std::uint64_t line = 1;
  try {
    for (std::size_t arrived = 0; !text.empty();) {
      const bool ended = arrived >= text.size();
      const Buffer pending = with_hostile_padding(text.substr(0, arrived));
      const Cut cut = pending.empty() ? Cut() : framer->cut(pending.view(), line, ended, limit);
      if (cut.size > 0) {
        const Buffer block = with_hostile_padding(text.substr(cut.skip, cut.size));
        for (const auto& record :
             layout.records_of({0, 0, line + cut.skip_lines, block.view(), cut.context})) {
          framed.records.emplace_back(record.position, record.text);
        }
      }
      const std::size_t consumed = cut.skip + cut.size;
      if (consumed == 0 && ended) throw bug("the framer is stuck");
      arrived = consumed == 0 ? arrived + piece : arrived - consumed;
      text.remove_prefix(consumed);
      line += cut.skip_lines + cut.lines;
    }
    framer->finish(line);
  } catch (const Error& error) {
    framed.error = error;
  }
  return framed;
}

}  // namespace weir::test
