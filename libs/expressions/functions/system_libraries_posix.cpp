#include <nettle/hmac.h>
#include <nettle/md5.h>
#include <nettle/sha2.h>

#include "expressions/functions/system_libraries.hpp"
#include "zones/wall_clock.hpp"

namespace weir::expressions {
namespace {

const std::uint8_t* octets(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

template <class Context, class Update, class Finish>
std::string digest_with(Context& context, Update update, Finish finish, std::size_t size,
                        std::string_view bytes) {
  std::string digest(size, '\0');
  if (!bytes.empty()) update(&context, bytes.size(), octets(bytes));
  finish(&context, size, reinterpret_cast<std::uint8_t*>(digest.data()));
  return digest;
}

}  // namespace

NamedZone::NamedZone(std::string_view name) {
  try {
    // To a clock, no name means UTC.
    clock_ = std::make_shared<WallClock>(name.empty() ? " " : std::string(name));
  } catch (const Error& error) {
    throw bad_row("there is no time zone " + quote(name)).with_hint(error.hint);
  }
}

std::int64_t NamedZone::instant_of(std::int64_t shown) const {
  std::vector<Misfit> misfits;
  const std::int64_t instant = clock_->instant_of(shown, 0, misfits);
  if (!misfits.empty()) throw bad_row(misfits.front().why);
  return instant;
}

std::int64_t NamedZone::shown_at(std::int64_t instant) const {
  const auto shown = clock_->shown_at(instant);
  if (!shown) throw bad_row("the time would be beyond the range of a timestamp");
  return *shown;
}

std::string md5_of(std::string_view bytes) {
  md5_ctx context{};
  md5_init(&context);
  return digest_with(context, md5_update, md5_digest, MD5_DIGEST_SIZE, bytes);
}

std::string sha256_of(std::string_view bytes) {
  sha256_ctx context{};
  sha256_init(&context);
  return digest_with(context, sha256_update, sha256_digest, SHA256_DIGEST_SIZE, bytes);
}

std::string hmac_sha256_of(std::string_view key, std::string_view bytes) {
  hmac_sha256_ctx context{};
  hmac_sha256_set_key(&context, key.size(), octets(key));
  return digest_with(context, hmac_sha256_update, hmac_sha256_digest, SHA256_DIGEST_SIZE, bytes);
}

}  // namespace weir::expressions
