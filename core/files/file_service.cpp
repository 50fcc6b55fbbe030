#include "files/file_service.hpp"

#include <weir/detail/boundary.hpp>

namespace weir::core {
namespace {

using detail::guard;

/// A weir_file that its `close` frees. `Self` sets the other functions that it supports.
template <class Self>
class LentFile : public weir_file {
  friend Self;

  LentFile() : weir_file{sizeof(weir_file), WEIR_UNKNOWN_SIZE} {
    close = [](weir_file* self) { std::default_delete<Self>()(static_cast<Self*>(self)); };
  }
  static Self& of(weir_file* self) { return *static_cast<Self*>(self); }
};

struct InputHandle : LentFile<InputHandle> {
  InputHandle(std::unique_ptr<ReadableFile> file, const std::string& name, InputSettings settings_)
      : settings(std::move(settings_)), input(std::move(file), name, settings) {
    read = [](weir_file* self, char* bytes, std::size_t capacity, std::size_t* count, weir_error* error) {
      return guard(error, [&] {
        const FileReader::Read got = of(self).input.read({bytes, capacity});
        *count = got.count;
        return got.ended ? WEIR_ENOUGH : WEIR_OK;
      });
    };
    if (!input.length()) return;
    length = *input.length();
    read_at = [](weir_file* self, std::uint64_t offset, char* bytes, std::size_t count, weir_error* error) {
      return guard(error, [&] { of(self).input.read_at(offset, {bytes, count}); });
    };
    // If it fails, so will the read.
    expect = [](weir_file* self, std::uint64_t offset, std::uint64_t count) {
      detail::Caught unheard;
      guard(&unheard, [&] { of(self).input.expect(offset, count); });
    };
  }

  InputSettings settings;
  FileReader input;
};

struct OutputHandle : LentFile<OutputHandle> {
  explicit OutputHandle(std::function<void(std::string_view)> take_) : take(std::move(take_)) {
    write = [](weir_file* self, const char* bytes, std::size_t count, weir_error* error) {
      return guard(error, [&] { of(self).take({bytes, count}); });
    };
  }

  std::function<void(std::string_view)> take;
};

struct ScratchHandle : LentFile<ScratchHandle> {
  ScratchHandle(std::unique_ptr<ScratchFile> file_, ReadCounts* counts_)
      : file(std::move(file_)), counts(counts_) {
    write = [](weir_file* self, const char* bytes, std::size_t count, weir_error* error) {
      if (of(self).counts) of(self).counts->scratch += count;
      return guard(error, [&] { of(self).file->write({bytes, count}); });
    };
    read_at = [](weir_file* self, std::uint64_t offset, char* bytes, std::size_t count, weir_error* error) {
      if (of(self).counts) of(self).counts->bytes += count;
      return guard(error, [&] { of(self).file->read_at(offset, {bytes, count}); });
    };
  }

  std::unique_ptr<ScratchFile> file;
  ReadCounts* counts;
};

weir_file* rehearse(FileService::Rehearsal& rehearsal, weir_file** existing) {
  auto handle = std::make_unique<OutputHandle>([&](std::string_view bytes) { rehearsal.written += bytes; });
  *existing = nullptr;
  auto old = std::exchange(rehearsal.existing, std::nullopt);
  if (old)
    *existing = std::make_unique<InputHandle>(std::move(old->file), old->name, old->settings).release();
  return handle.release();
}

}  // namespace

weir_file* input_handle(std::unique_ptr<ReadableFile> file, const std::string& name, InputSettings settings) {
  return std::make_unique<InputHandle>(std::move(file), name, std::move(settings)).release();
}

weir_file* scratch_handle(std::unique_ptr<ScratchFile> file, ReadCounts* counts) {
  return std::make_unique<ScratchHandle>(std::move(file), counts).release();
}

void FileService::expect(const std::vector<MatchedFile>& files) const {
  for (const MatchedFile& file : files) {
    const bool is_read_whole = input.is_text || is_compressed(file.path);
    file_system.expect(file.path, is_read_whole ? Reading::Whole : Reading::Parts);
  }
}

weir_file* FileService::open(const std::string& path) {
  if (path == "-" && !reads_standard_input) return open("./-");
  return input_handle(inputs.open(path), path, input);
}

weir_file* FileService::create(weir_file** existing) {
  if (rehearsal) return rehearse(*rehearsal, existing);
  if (!output) throw bug("only a destination that says it uses files can create one");
  FileWriter& file = partition ? *partition : *output;
  auto handle = std::make_unique<OutputHandle>([&file](std::string_view bytes) { file.write(bytes); });
  const bool adds_to_bytes = file.start_file();
  const std::string& path = file.path().written();
  *existing = adds_to_bytes ? input_handle(file_system.open(path), path, input) : nullptr;
  return handle.release();
}

weir_file* FileService::scratch() const { return scratch_handle(file_system.scratch(), input.counts); }

}  // namespace weir::core
