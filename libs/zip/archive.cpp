#include "zip/archive.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "zip/expansion.hpp"

namespace weir::zip {
namespace {

struct ZipError : zip_error_t {
  ZipError() : zip_error_t{} { zip_error_init(this); }
  ZipError(const ZipError&) = delete;
  ZipError& operator=(const ZipError&) = delete;
  ~ZipError() { zip_error_fini(this); }
};

}  // namespace

Archive::Archive(ReadAt read_at, std::uint64_t length) : read_at_(std::move(read_at)), length_(length) {
  if (length == 0)
    throw failure("it has no bytes, not even a zip file's directory").with_hint("get it again");
  open();
  const auto count = static_cast<std::uint64_t>(zip_get_num_entries(zip_.get(), 0));
  check_member_count(count);
  std::uint64_t expanded = 0;
  for (std::uint64_t index = 0; index < count; ++index) {
    members_.push_back(member_at(index));
    check_expansion(length, members_.back().size);
    expanded += members_.back().size;
    check_expansion(length, expanded);
  }
}

void Archive::open() {
  ZipError error;
  std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> source(
      zip_source_function_create(serve, this, &error), zip_source_free);
  if (source) zip_.reset(zip_open_from_source(source.get(), ZIP_RDONLY, &error));
  if (!zip_) fail(&error);
  std::ignore = source.release();  // The archive has it now.
}

Member Archive::member_at(std::uint64_t index) {
  zip_stat_t found;
  if (zip_stat_index(zip_.get(), index, ZIP_FL_ENC_GUESS, &found) != 0) fail(zip_get_error(zip_.get()));
  zip_uint8_t system = 0;
  zip_uint32_t attributes = 0;
  zip_file_get_external_attributes(zip_.get(), index, 0, &system, &attributes);
  std::string name = found.name;
  // PowerShell 5 writes backslashes.
  if (system != ZIP_OPSYS_UNIX) std::ranges::replace(name, '\\', '/');
  const bool is_link = system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16U);
  return {std::move(name), index, found.size, found.crc, found.mtime, is_link};
}

void Archive::fail(zip_error_t* error) {
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  switch (zip_error_code_zip(error)) {
    case ZIP_ER_MEMORY:
      throw std::bad_alloc();
    case ZIP_ER_NOZIP:
      throw failure("this is not a zip file, or it is truncated: it doesn't end with a directory")
          .with_hint("it may have been cut off by an interrupted download; get it again");
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP:
      throw failure("it is encrypted with a password").with_hint("unpack it with another program");
    case ZIP_ER_COMPNOTSUPP:
      throw failure("it is compressed by a method that weir can't read, such as Deflate64")
          .with_hint("unpack it with another program");
    default:
      throw failure(std::string("the zip file is damaged: ") + zip_error_strerror(error))
          .with_hint("get it again");
  }
}

zip_int64_t Archive::serve(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
  auto& archive = *static_cast<Archive*>(self);
  try {
    return archive.answer(data, size, command);
  } catch (...) {
    archive.thrown_ = std::current_exception();
    return -1;
  }
}

zip_int64_t Archive::answer(void* data, zip_uint64_t size, zip_source_cmd_t command) {
  switch (command) {
    case ZIP_SOURCE_READ: {
      const std::size_t count = std::min(size, length_ - position_);
      if (count > 0) read_at_(position_, {static_cast<char*>(data), count});
      position_ += count;
      return static_cast<zip_int64_t>(count);
    }
    case ZIP_SOURCE_SEEK: {
      const zip_int64_t place = zip_source_seek_compute_offset(position_, length_, data, size, nullptr);
      if (place < 0) return -1;
      position_ = place;
      return 0;
    }
    case ZIP_SOURCE_TELL:
      return static_cast<zip_int64_t>(position_);
    case ZIP_SOURCE_STAT: {
      auto* facts = static_cast<zip_stat_t*>(data);
      facts->valid |= ZIP_STAT_SIZE;
      facts->size = length_;
      return sizeof *facts;
    }
    case ZIP_SOURCE_ERROR: {
      ZipError error;
      zip_error_set(&error, ZIP_ER_INCONS, 0);
      return zip_error_to_data(&error, data, size);
    }
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    default:
      return 0;
  }
}

}  // namespace weir::zip
