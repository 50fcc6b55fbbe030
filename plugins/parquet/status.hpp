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

}  // namespace weir::pq
