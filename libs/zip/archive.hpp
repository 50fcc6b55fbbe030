// A zip file to read, on libzip.
#pragma once

#include <zip.h>

#include <functional>
#include <weir/services.hpp>

namespace weir::zip {

struct Member {
  std::string name;  // UTF-8, with slashes.
  std::uint64_t index;
  std::uint64_t size;
  std::uint32_t checksum;
  std::int64_t modified;  // Seconds since 1970.
  bool is_link;
};

/// One thread at a time may use it and its members' readers. Errors name no file.
class Archive {
 public:
  /// Fills a span from an offset of the zip file.
  using ReadAt = std::function<void(std::uint64_t offset, std::span<char> into)>;

  /// Reads the directory. Throws if it is no zip file, or would expand too far.
  Archive(ReadAt read_at, std::uint64_t length);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  const std::vector<Member>& members() const { return members_; }

 private:
  friend class MemberReader;

  static zip_int64_t serve(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command);
  zip_int64_t answer(void* data, zip_uint64_t size, zip_source_cmd_t command);
  void open();
  Member member_at(std::uint64_t index);
  /// Throws what reading the file threw, or else what libzip says.
  [[noreturn]] void fail(zip_error_t* error);

  ReadAt read_at_;
  std::uint64_t length_;
  std::uint64_t position_ = 0;
  std::exception_ptr thrown_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_{nullptr, zip_discard};
  std::vector<Member> members_;
};

}  // namespace weir::zip
