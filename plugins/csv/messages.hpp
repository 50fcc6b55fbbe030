// What to say of a record that can't be read. Each error has its line, and no file yet.
#pragma once

#include "csv/record.hpp"

namespace weir::csv {

inline constexpr const char* encoding_hint =
    R"(if the file has another encoding, name it in "encoding", such as "windows-1252")";

/// For a record with a flaw, which is at `start` and on `line`.
Error describe_flaw(std::string_view bytes, std::size_t start, std::uint64_t line, const Record& record);

/// For the record that starts `bytes`.
Error record_too_long(std::string_view bytes, const Dialect& dialect, std::uint64_t line);

}  // namespace weir::csv
