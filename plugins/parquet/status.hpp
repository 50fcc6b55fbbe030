// Arrow's statuses as exceptions.
#pragma once

#include <arrow/memory_pool.h>
#include <arrow/result.h>

#include <weir/error.hpp>

namespace weir::pq {

inline void ok(const arrow::Status& status) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class T>
T ok(arrow::Result<T> result) {
  ok(result.status());
  return std::move(result).ValueUnsafe();
}

/// Words the exception being handled as damage to a file.
[[noreturn]] inline void explain_damage(const std::string& format, const std::string& path) {
  try {
    throw;
  } catch (Error& error) {
    if (error.file.empty()) error.file = path;
    throw;
  } catch (const std::bad_alloc&) {
    throw failure("out of memory, as a damaged " + format + " file can cause").in_file(path);
  } catch (const std::exception& error) {
    std::string_view why = error.what();
    why = why.substr(0, why.find('\n'));
    throw failure("this can't be read as " + format + ": " + std::string(why.substr(0, utf8_prefix(why))))
        .in_file(path)
        .with_hint("the file may be damaged, truncated, or of another format");
  }
}

}  // namespace weir::pq
