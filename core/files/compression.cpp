#include <isa-l/igzip_lib.h>
#include <zlib.h>
#include <zstd.h>

#include <climits>
#include <weir/error.hpp>

#include <array>
#include "files/codec.hpp"
#include "files/codec_faults.hpp"
#include "files/slow_codecs.hpp"

namespace weir::core {
namespace {

/// Offers `in` and `out` to a call that takes zlib's kind of stream, and moves them past what it used.
template <class Stream, class Step>
int gzip_step(Stream& stream, std::string_view& in, std::span<char>& out, Step step) {
  const auto offered = static_cast<std::uint32_t>(std::min<std::size_t>(in.size(), INT_MAX));
  const auto room = static_cast<std::uint32_t>(std::min<std::size_t>(out.size(), INT_MAX));
  stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(in.data()));  // It is only read.
  stream.avail_in = offered;
  stream.next_out = reinterpret_cast<std::uint8_t*>(out.data());
  stream.avail_out = room;
  const int result = step(&stream);
  if (result < 0) return result;  // After a failure, ISA-L's counts can be beyond what it was offered.
  in.remove_prefix(offered - stream.avail_in);
  out = out.subspan(room - stream.avail_out);
  return result;
}

/// Reads every member of a gzip file. One thread has to do all of that, and ISA-L is twice as fast as zlib.
class Gunzip final : public Codec {
 public:
  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    if (!in_member_) {
      // Tape drives and some archivers pad the file with zeros.
      if (any_member_) in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
      if (in.empty()) return last;
      const bool has_started = start_member(in, last);
      if (!has_started) return false;
    }
    const int result = gzip_step(state_, in, out, isal_inflate);
    if (result != ISAL_DECOMP_OK) {
      throw damaged("gzip",
                    result == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "a block is invalid");
    }
    in_member_ = state_.block_state != ISAL_BLOCK_FINISH;
    if (in_member_ && is_starved(in, out, last)) throw truncated("gzip");
    return false;
  }

 private:
  /// Takes a header only once all of it is there: ISA-L 2.30 loses its place in one that comes in pieces.
  bool start_member(std::string_view& in, bool last) {
    constexpr std::string_view magic = "\x1F\x8B";
    constexpr std::size_t longest_header = 100'000;  // Its extra field may have 64 KiB.
    if (!magic.starts_with(in.substr(0, magic.size()))) throw damaged("gzip", "it has no gzip header");

    isal_inflate_init(&state_);
    isal_gzip_header header{};
    std::string_view rest = in;
    std::span<char> nothing;
    const int result =
        gzip_step(state_, rest, nothing, [&](auto* state) { return isal_read_gzip_header(state, &header); });
    if (result == ISAL_END_INPUT && in.size() < longest_header) {
      if (last) throw truncated("gzip");
      return false;
    }
    if (result != ISAL_DECOMP_OK) throw damaged("gzip", "its header is invalid");
    in = rest;
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    any_member_ = true;
    return true;
  }

  inflate_state state_{};
  bool in_member_ = false;  // `state_` can't tell, once a header that isn't all there has reset it.
  bool any_member_ = false;
};

class Gzip final : public Codec {
 public:
  Gzip() {
    constexpr int gzip_window = 16 + MAX_WBITS;
    constexpr int default_memory_level = 8;
    const int result = deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window,
                                    default_memory_level, Z_DEFAULT_STRATEGY);
    if (result != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() override { deflateEnd(&stream_); }

  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    const int flush = last ? Z_FINISH : Z_NO_FLUSH;
    const int result = gzip_step(stream_, in, out, [&](auto* stream) { return deflate(stream, flush); });
    return result == Z_STREAM_END;
  }

 private:
  z_stream stream_{};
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
    // `zstd --long` looks back further than a reader allows by default. Only such a file needs the memory.
    const int widest_window = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, widest_window);
  }

  bool convert(std::string_view& in, std::span<char>& out, bool last) override {
    if (!in_frame_ && in.empty()) return last;
    const std::size_t result = zstd_step(
        in, out, [&](auto* to, auto* from) { return ZSTD_decompressStream(context_.get(), to, from); });
    if (ZSTD_isError(result)) throw damaged("zstd", ZSTD_getErrorName(result));
    in_frame_ = result != 0;
    if (in_frame_ && is_starved(in, out, last)) throw truncated("zstd");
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

template <class Kind>
std::unique_ptr<Codec> make_codec() {
  return std::make_unique<Kind>();
}

struct Compression {
  std::string_view extension;
  std::unique_ptr<Codec> (*decompressor)();
  std::unique_ptr<Codec> (*compressor)();
};

constexpr std::array<Compression, 4> compressions{{{".gz", make_codec<Gunzip>, make_codec<Gzip>},
                                                   {".zst", make_codec<Unzstd>, make_codec<Zstd>},
                                                   {".bz2", bzip2_decompressor, bzip2_compressor},
                                                   {".xz", xz_decompressor, xz_compressor}}};

const Compression* compression_of(std::string_view path) {
  for (const Compression& compression : compressions) {
    if (has_extension(path, compression.extension)) return &compression;
  }
  return nullptr;
}

}  // namespace

bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() &&
         equal_ignoring_case(path.substr(path.size() - extension.size()), extension);
}

std::unique_ptr<Codec> decompressor_for(std::string_view path) {
  const Compression* compression = compression_of(has_extension(path, ".tgz") ? ".gz" : path);
  return compression ? compression->decompressor() : nullptr;
}

std::unique_ptr<Codec> compressor_for(std::string_view path) {
  const Compression* compression = compression_of(path);
  return compression ? compression->compressor() : nullptr;
}

std::string_view without_compression_extension(std::string_view path) {
  if (const Compression* compression = compression_of(path))
    path.remove_suffix(compression->extension.size());
  return path;
}

void refuse_unwritable_compression(std::string_view path) {
  for (const std::string_view extension : {".zip", ".tar", ".tgz", ".7z", ".rar", ".lz4", ".lzma", ".lz",
                                           ".lzo", ".br", ".snappy", ".sz", ".z"}) {
    if (!has_extension(without_compression_extension(path), extension)) continue;
    throw mistake("weir can't write " + std::string(extension) + " files")
        .with_hint("end the name with .gz, .zst, .bz2 or .xz to compress it");
  }
}

}  // namespace weir::core
