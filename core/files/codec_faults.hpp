// What every decompressor says of bad input.
#pragma once

#include <span>
#include <weir/error.hpp>

namespace weir::core {

inline Error truncated(std::string_view format) {
  return failure("the " + std::string(format) + " data is truncated: it ends before its end mark")
      .with_hint("the file was cut off, perhaps by an interrupted download; get it again");
}

inline Error damaged(std::string_view format, std::string_view why) {
  return failure("this is not " + std::string(format) + " data, or it is damaged: " + std::string(why))
      .with_hint("a file is decompressed as its extension says; if it is not compressed, rename it");
}

/// Whether a decompressor has stopped for want of input that will never come, and not for want of room.
inline bool is_starved(std::string_view in, std::span<char> out, bool last) {
  return last && in.empty() && !out.empty();
}

}  // namespace weir::core
