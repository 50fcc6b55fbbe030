// Memory for a file's pages.
//
// A row group is built in buffers that grow by doubling and are freed at its end. The C library gives such
// blocks back to the kernel, so each row group would fault them all in again: a sixth of a load's time.
#pragma once

#include <arrow/memory_pool.h>

#include <map>
#include <mutex>

namespace weir::pq {

/// Keeps large blocks for reuse until it is destroyed. Many threads may use it at once.
class PagePool final : public arrow::ProxyMemoryPool {
 public:
  PagePool() : ProxyMemoryPool(arrow::system_memory_pool()) {}
  PagePool(const PagePool&) = delete;
  PagePool& operator=(const PagePool&) = delete;
  ~PagePool() override;

  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override;
  arrow::Status Reallocate(std::int64_t old_size, std::int64_t new_size, std::int64_t alignment,
                           std::uint8_t** block) override;
  void Free(std::uint8_t* block, std::int64_t size, std::int64_t alignment) override;

 private:
  std::mutex mutex_;
  std::multimap<std::int64_t, std::uint8_t*> spare_;  // By capacity.
  std::int64_t spare_bytes_ = 0;
};

}  // namespace weir::pq
