#include "zip/member_reader.hpp"

#include <isa-l/crc.h>

namespace weir::zip {
namespace {

Error damaged_member(const std::string& why) {
  return failure("the zip file is damaged: " + why).with_hint("get it again");
}

}  // namespace

MemberReader::MemberReader(Archive& archive, const Member& member) : archive_(archive), member_(member) {
  zip_t* zip = archive.zip_.get();
  zip_stat_t facts;
  if (zip_stat_index(zip, member.index, 0, &facts) != 0) archive.fail(zip_get_error(zip));
  if (facts.comp_method == ZIP_CM_DEFLATE && facts.encryption_method == ZIP_EM_NONE) {
    constexpr std::uint64_t most_at_once = std::uint64_t{128} << 10;
    inflating_ = std::make_unique<inflate_state>();
    isal_inflate_init(inflating_.get());
    deflated_.resize(std::clamp<std::uint64_t>(facts.comp_size, 1, most_at_once));
  }
  file_.reset(zip_fopen_index(zip, member.index, inflating_ ? ZIP_FL_COMPRESSED : 0));
  if (!file_) archive.fail(zip_get_error(zip));
}

std::size_t MemberReader::read(std::span<char> into) {
  const std::size_t count = inflating_ ? inflate(into) : read_stored(into);
  given_ += count;
  checksum_ = crc32_gzip_refl(checksum_, reinterpret_cast<unsigned char*>(into.data()), count);
  if (given_ > member_.size || (count == 0 && given_ < member_.size))
    throw damaged_member("a file in it has another size than its directory says");
  if (given_ == member_.size && checksum_ != member_.checksum) throw damaged_member("a checksum is wrong");
  return count;
}

std::size_t MemberReader::read_stored(std::span<char> into) {
  const zip_int64_t count = zip_fread(file_.get(), into.data(), into.size());
  if (count < 0) archive_.fail(zip_file_get_error(file_.get()));
  return count;
}

std::size_t MemberReader::inflate(std::span<char> into) {
  inflate_state& state = *inflating_;
  const auto room = static_cast<std::uint32_t>(std::min<std::size_t>(into.size(), INT32_MAX));
  state.next_out = reinterpret_cast<std::uint8_t*>(into.data());
  state.avail_out = room;
  while (state.avail_out == room && state.block_state != ISAL_BLOCK_FINISH) {
    if (state.avail_in == 0) {
      state.next_in = reinterpret_cast<std::uint8_t*>(deflated_.data());
      state.avail_in = static_cast<std::uint32_t>(read_stored(deflated_));
    }
    const bool is_starved = state.avail_in == 0;
    if (isal_inflate(&state) != ISAL_DECOMP_OK) throw damaged_member("a compressed block is invalid");
    if (is_starved) break;
  }
  return room - state.avail_out;
}

}  // namespace weir::zip
