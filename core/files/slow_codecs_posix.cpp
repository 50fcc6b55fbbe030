#include <bzlib.h>
#include <dlfcn.h>
#include <lzma.h>

#include <climits>

#include "files/codec_faults.hpp"
#include "files/slow_codecs.hpp"

namespace weir::core {
namespace {

/// The library stays loaded.
template <class Function>
Function* function_in(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  void* symbol = handle ? dlsym(handle, name) : nullptr;
  if (!symbol) throw failure(std::string("a library that it needs can't be loaded: ") + dlerror());
  return reinterpret_cast<Function*>(symbol);
}

#define WEIR_IN_BZIP2(name) function_in<decltype(name)>("libbz2.so.1", #name)
#define WEIR_IN_XZ(name) function_in<decltype(name)>("liblzma.so.5", #name)

/// Offers `in` and `out` to a call on either library's stream, and moves them past what it used.
template <class Stream, class Step>
auto stream_step(Stream& stream, std::string_view& in, std::span<char>& out, Step step) {
  const auto offered = static_cast<unsigned>(std::min<std::size_t>(in.size(), INT_MAX));
  const auto room = static_cast<unsigned>(std::min<std::size_t>(out.size(), INT_MAX));
  stream.next_in =
      reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));  // It is only read.
  stream.avail_in = offered;
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = room;
  const auto result = step(&stream);
  in.remove_prefix(offered - stream.avail_in);
  out = out.subspan(room - stream.avail_out);
  return result;
}

/// Reads every stream of a file, as parallel compressors write several.
class Bunzip2 final : public Codec {
 public:
  Bunzip2() = default;
  Bunzip2(const Bunzip2&) = delete;
  Bunzip2& operator=(const Bunzip2&) = delete;
  ~Bunzip2() override { end_stream(); }

  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    if (!in_stream_ && in.empty()) return last;
    if (!in_stream_ && start_(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    in_stream_ = true;
    const int result = stream_step(stream_, in, out, step_);
    if (result == BZ_MEM_ERROR) throw std::bad_alloc();
    if (result == BZ_DATA_ERROR_MAGIC) throw damaged("bzip2", "it has no bzip2 header");
    if (result < 0) throw damaged("bzip2", "a block or its checksum is wrong");
    if (result == BZ_STREAM_END) end_stream();
    if (in_stream_ && is_starved(in, out, last)) throw truncated("bzip2");
    return false;
  }

 private:
  void end_stream() {
    if (in_stream_) end_(&stream_);
    in_stream_ = false;
  }

  decltype(&BZ2_bzDecompressInit) start_ = WEIR_IN_BZIP2(BZ2_bzDecompressInit);
  decltype(&BZ2_bzDecompress) step_ = WEIR_IN_BZIP2(BZ2_bzDecompress);
  decltype(&BZ2_bzDecompressEnd) end_ = WEIR_IN_BZIP2(BZ2_bzDecompressEnd);
  bz_stream stream_{};
  bool in_stream_ = false;
};

class Bzip2 final : public Codec {
 public:
  Bzip2() {
    constexpr int largest_blocks = 9;
    if (WEIR_IN_BZIP2(BZ2_bzCompressInit)(&stream_, largest_blocks, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Bzip2(const Bzip2&) = delete;
  Bzip2& operator=(const Bzip2&) = delete;
  ~Bzip2() override { end_(&stream_); }

  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    const int action = last ? BZ_FINISH : BZ_RUN;
    const int result = stream_step(stream_, in, out, [&](auto* stream) { return step_(stream, action); });
    if (result < 0) throw failure("can't be compressed: bzip2's error " + std::to_string(result));
    return result == BZ_STREAM_END;
  }

 private:
  decltype(&BZ2_bzCompress) step_ = WEIR_IN_BZIP2(BZ2_bzCompress);
  decltype(&BZ2_bzCompressEnd) end_ = WEIR_IN_BZIP2(BZ2_bzCompressEnd);
  bz_stream stream_{};
};

class Xz final : public Codec {
 public:
  enum class Way : std::uint8_t { Compress, Decompress };

  explicit Xz(Way way) {
    // Level 6, the default, takes 94 MiB to write. The largest level takes 65 MiB to read.
    constexpr std::uint32_t level = 3;
    constexpr std::uint64_t most_memory = std::uint64_t{2} << 30;
    const lzma_ret result = way == Way::Compress
                                ? WEIR_IN_XZ(lzma_easy_encoder)(&stream_, level, LZMA_CHECK_CRC64)
                                : WEIR_IN_XZ(lzma_stream_decoder)(&stream_, most_memory, LZMA_CONCATENATED);
    if (result != LZMA_OK) throw std::bad_alloc();
  }
  Xz(const Xz&) = delete;
  Xz& operator=(const Xz&) = delete;
  ~Xz() override { end_(&stream_); }

  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    const lzma_action action = last ? LZMA_FINISH : LZMA_RUN;
    const lzma_ret result =
        stream_step(stream_, in, out, [&](auto* stream) { return step_(stream, action); });
    if (result == LZMA_STREAM_END) return true;
    if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (result == LZMA_MEMLIMIT_ERROR) throw failure("the xz data needs more than 2 GiB of memory to read");
    if (result == LZMA_FORMAT_ERROR) throw damaged("xz", "it has no xz header");
    if (result != LZMA_OK && result != LZMA_BUF_ERROR)
      throw damaged("xz", "a block or its checksum is wrong");
    if (result == LZMA_BUF_ERROR && last) throw truncated("xz");
    return false;
  }

 private:
  decltype(&lzma_code) step_ = WEIR_IN_XZ(lzma_code);
  decltype(&lzma_end) end_ = WEIR_IN_XZ(lzma_end);
  lzma_stream stream_{};
};

}  // namespace

std::unique_ptr<Codec> bzip2_decompressor() { return std::make_unique<Bunzip2>(); }
std::unique_ptr<Codec> bzip2_compressor() { return std::make_unique<Bzip2>(); }
std::unique_ptr<Codec> xz_decompressor() { return std::make_unique<Xz>(Xz::Way::Decompress); }
std::unique_ptr<Codec> xz_compressor() { return std::make_unique<Xz>(Xz::Way::Compress); }

}  // namespace weir::core
