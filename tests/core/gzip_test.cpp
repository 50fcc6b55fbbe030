// What zlib wrote is read back, however its bytes arrive.
#include <zlib.h>

#include <boost/test/unit_test.hpp>
#include <random>
#include <weir/error.hpp>

#include "files/codec.hpp"

namespace {

using Random = std::mt19937;

Bytef* as_bytes(std::string& text) { return reinterpret_cast<Bytef*>(text.data()); }

std::string some_text(Random& random) {
  std::string text(random() % (random() % 4 == 0 ? 200'000 : 40), 'a');
  const auto letters = 1 + random() % 200;
  for (char& c : text) c = static_cast<char>(random() % letters);
  return text;
}

/// At any level, and with any of the header's optional fields.
std::string member_of(std::string text, Random& random) {
  std::string name = "orders.csv";
  gz_header header{};
  header.name = random() % 2 == 0 ? as_bytes(name) : nullptr;
  header.comment = random() % 2 == 0 ? as_bytes(name) : nullptr;
  header.extra = random() % 2 == 0 ? as_bytes(name) : nullptr;
  header.extra_len = static_cast<uInt>(random() % name.size());
  header.hcrc = static_cast<int>(random() % 2);

  z_stream stream{};
  deflateInit2(&stream, static_cast<int>(random() % 10), Z_DEFLATED, 16 + MAX_WBITS, 8,
               static_cast<int>(random() % (Z_FIXED + 1)));
  deflateSetHeader(&stream, &header);
  std::string member(2 * text.size() + 1000, '\0');
  stream.next_in = as_bytes(text);
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = as_bytes(member);
  stream.avail_out = static_cast<uInt>(member.size());
  BOOST_REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  member.resize(stream.total_out);
  deflateEnd(&stream);
  return member;
}

/// More of `file` is offered, `step` bytes at a time, only when the codec has stalled.
std::string gunzipped(std::string_view file, std::size_t step, std::size_t room) {
  const auto codec = weir::core::decompressor_for("in.gz");
  std::string text;
  std::string buffer(room, '\0');
  std::size_t offered = 0;
  std::string_view in = file.substr(0, 0);
  for (bool ended = false; !ended;) {
    const std::size_t before = in.size();
    std::span<char> out(buffer);
    ended = codec->convert(in, out, offered == file.size());
    text.append(buffer.data(), out.data());
    if (ended || in.size() < before || out.size() < room) continue;
    BOOST_REQUIRE(offered < file.size());
    const std::size_t more = std::min(step, file.size() - offered);
    in = {in.data(), in.size() + more};
    offered += more;
  }
  return text;
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_gzip_member_is_read_in_pieces_of_any_size) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    Random random(seed);
    std::string text;
    std::string file;
    for (auto members = 1 + random() % 4; members > 0; --members) {
      const std::string part = some_text(random);
      text += part;
      file += member_of(part, random);
    }
    for (const std::size_t step : {1 + random() % 12, 1 + random() % 400, 1 + random() % 400'000}) {
      BOOST_TEST((gunzipped(file, step, 1 + random() % 100'000) == text),
                 "seed " << seed << ", step " << step);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_gzip_file_that_is_cut_or_damaged_never_gives_other_bytes) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const std::string text = some_text(random).substr(0, 300);
    const std::string file = member_of(text, random);
    for (std::size_t at = 1; at < file.size(); ++at) {
      BOOST_CHECK_EXCEPTION(
          gunzipped(file.substr(0, at), 1 + random() % 99, 4096), weir::Error,
          [](const auto& error) { return error.message.find("truncated") != std::string::npos; });
      std::string damaged = file;
      damaged[at] = static_cast<char>(damaged[at] ^ (1U << (random() % 8)));
      std::string read = text;
      try {
        read = gunzipped(damaged, 1 + random() % 99, 4096);
      } catch (const weir::Error& error) {
        BOOST_TEST(error.message.find("gzip") != std::string::npos);
      }
      BOOST_TEST((read == text), "seed " << seed << ", byte " << at);
    }
  }
}
