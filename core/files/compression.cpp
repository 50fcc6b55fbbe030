#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <weir/error.hpp>

#include "files/codec.hpp"

namespace weir::core {
namespace {

constexpr std::string_view gzip_extension = ".gz";
constexpr std::string_view zstd_extension = ".zst";

bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() &&
         equal_ignoring_case(path.substr(path.size() - extension.size()), extension);
}

Error truncated(std::string_view format) {
  return failure("the " + std::string(format) + " data is truncated: it ends before its end mark")
      .with_hint("the file was cut off, perhaps by an interrupted download; get it again");
}

Error damaged(std::string_view format, std::string_view why) {
  return failure("this is not " + std::string(format) + " data, or it is damaged: " + std::string(why))
      .with_hint("a file is decompressed as its extension says; if it is not compressed, rename it");
}

class Zlib : public Codec {
 public:
  Zlib() = default;
  Zlib(const Zlib&) = delete;
  Zlib& operator=(const Zlib&) = delete;

 protected:
  static constexpr int gzip_window = 16 + MAX_WBITS;

  int step(int (*function)(z_stream*, int), int flush, std::string_view& in, std::span<char>& out) {
    const auto offered = static_cast<uInt>(std::min<std::size_t>(in.size(), UINT_MAX));
    const auto room = static_cast<uInt>(std::min<std::size_t>(out.size(), UINT_MAX));
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = offered;
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = room;
    const int result = function(&stream_, flush);
    in.remove_prefix(offered - stream_.avail_in);
    out = out.subspan(room - stream_.avail_out);
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    return result;
  }

  z_stream stream_{};
};

/// Reads every member of a gzip file.
class Gunzip final : public Zlib {
 public:
  Gunzip() {
    if (inflateInit2(&stream_, gzip_window) != Z_OK) throw std::bad_alloc();
  }
  ~Gunzip() override { inflateEnd(&stream_); }

  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    if (!in_member_) {
      // Tape drives and some archivers pad the file with zeros.
      if (any_member_) in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
      if (in.empty()) return last;
      inflateReset(&stream_);
      in_member_ = any_member_ = true;
    }
    const int result = step(inflate, Z_NO_FLUSH, in, out);
    if (result == Z_STREAM_END) {
      in_member_ = false;
    } else if (result != Z_OK && result != Z_BUF_ERROR) {
      throw damaged("gzip", stream_.msg ? stream_.msg : "it needs a dictionary");
    } else if (last && in.empty() && !out.empty()) {
      throw truncated("gzip");
    }
    return false;
  }

 private:
  bool in_member_ = false;
  bool any_member_ = false;
};

class Gzip final : public Zlib {
 public:
  Gzip() {
    constexpr int default_memory_level = 8;
    if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, default_memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~Gzip() override { deflateEnd(&stream_); }

  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    return step(deflate, last ? Z_FINISH : Z_NO_FLUSH, in, out) == Z_STREAM_END;
  }
};

template <class Step>
std::size_t zstd_step(std::string_view& in, std::span<char>& out, Step step) {
  ZSTD_inBuffer from{in.data(), in.size(), 0};
  ZSTD_outBuffer to{out.data(), out.size(), 0};
  const std::size_t result = step(&to, &from);
  in.remove_prefix(from.pos);
  out = out.subspan(to.pos);
  return result;
}

class Unzstd final : public Codec {
 public:
  Unzstd() {
    if (!context_) throw std::bad_alloc();
  }

  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    if (!in_frame_ && in.empty()) return last;
    const std::size_t result = zstd_step(
        in, out, [&](auto* to, auto* from) { return ZSTD_decompressStream(context_.get(), to, from); });
    if (ZSTD_isError(result)) throw damaged("zstd", ZSTD_getErrorName(result));
    in_frame_ = result != 0;
    if (in_frame_ && last && in.empty() && !out.empty()) throw truncated("zstd");
    return false;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool in_frame_ = false;
};

class Zstd final : public Codec {
 public:
  Zstd() {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    const std::size_t left = zstd_step(in, out, [&](auto* to, auto* from) {
      return ZSTD_compressStream2(context_.get(), to, from, last ? ZSTD_e_end : ZSTD_e_continue);
    });
    if (ZSTD_isError(left)) throw failure(std::string("can't be compressed: ") + ZSTD_getErrorName(left));
    return last && left == 0;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

}  // namespace

std::unique_ptr<Codec> decompressor_for(std::string_view path) {
  if (has_extension(path, gzip_extension)) return std::make_unique<Gunzip>();
  if (has_extension(path, zstd_extension)) return std::make_unique<Unzstd>();
  return nullptr;
}

std::unique_ptr<Codec> compressor_for(std::string_view path) {
  if (has_extension(path, gzip_extension)) return std::make_unique<Gzip>();
  if (has_extension(path, zstd_extension)) return std::make_unique<Zstd>();
  return nullptr;
}

std::string_view without_compression_extension(std::string_view path) {
  for (const auto extension : {gzip_extension, zstd_extension}) {
    if (has_extension(path, extension)) return path.substr(0, path.size() - extension.size());
  }
  return path;
}

}  // namespace weir::core
