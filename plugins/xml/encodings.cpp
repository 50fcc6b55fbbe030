#include "xml/encodings.hpp"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <new>
#include <string_view>

namespace weir::xml {
namespace {

constexpr int invalid = -1;
constexpr int incomplete = -2;

/// Converts one character at a time, which is how expat asks.
class Decoder {
 public:
  explicit Decoder(const char* name) : iconv_(iconv_open("UTF-16BE", name)) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() {
    if (is_open()) iconv_close(iconv_);
  }

  bool is_open() const { return reinterpret_cast<std::intptr_t>(iconv_) != -1; }

  /// Expat's entry for a first byte: its character, `invalid`, or minus the length of what it starts.
  int describe(unsigned char first) {
    const std::array<char, 4> bytes{static_cast<char>(first), '\xA1', '\xA1', '\xA1'};
    std::size_t length = 1;
    while (length < bytes.size() && decode({bytes.data(), length}) == incomplete) ++length;
    lengths_[first] = length;
    return length == 1 ? decode({bytes.data(), 1}) : -static_cast<int>(length);
  }

  int convert(const char* bytes) {
    const int character = decode({bytes, lengths_[static_cast<unsigned char>(*bytes)]});
    return character < 0 ? invalid : character;
  }

 private:
  /// Expat takes no character beyond 16 bits this way.
  int decode(std::string_view bytes) {
    std::array<unsigned char, 8> units{};
    char* in = const_cast<char*>(bytes.data());
    char* out = reinterpret_cast<char*>(units.data());
    std::size_t in_left = bytes.size();
    std::size_t out_left = units.size();
    const bool failed = iconv(iconv_, &in, &in_left, &out, &out_left) != 0;
    const int trouble = errno == EINVAL ? incomplete : invalid;
    iconv(iconv_, nullptr, nullptr, &out, &out_left);
    if (failed) return trouble;
    return units.size() - out_left == 2 ? units[0] * 256 + units[1] : invalid;
  }

  iconv_t iconv_;
  std::array<std::size_t, 256> lengths_{};
};

}  // namespace

int describe_encoding(void* /*unused*/, const char* name, XML_Encoding* description) noexcept {
  std::unique_ptr<Decoder> decoder(new (std::nothrow) Decoder(name));
  if (!decoder || !decoder->is_open()) return XML_STATUS_ERROR;
  for (int first = 0; first < 256; ++first) {
    description->map[first] = decoder->describe(static_cast<unsigned char>(first));
  }
  description->convert = [](void* self, const char* bytes) {
    return static_cast<Decoder*>(self)->convert(bytes);
  };
  description->release = [](void* self) { std::default_delete<Decoder>()(static_cast<Decoder*>(self)); };
  description->data = decoder.release();
  return XML_STATUS_OK;
}

}  // namespace weir::xml
