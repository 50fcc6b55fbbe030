// What functions take from cctz and Nettle. Neither is built for Windows, where each of these throws.
#pragma once

#include <memory>
#include <string>

namespace weir {
class WallClock;
}

namespace weir::expressions {

/// Its functions throw a bad row.
class NamedZone {
 public:
  explicit NamedZone(std::string_view name);

  std::int64_t instant_of(std::int64_t shown) const;
  std::int64_t shown_at(std::int64_t instant) const;

 private:
  std::shared_ptr<const WallClock> clock_;
};

// Each gives the digest's bytes.
std::string md5_of(std::string_view bytes);
std::string sha256_of(std::string_view bytes);
std::string hmac_sha256_of(std::string_view key, std::string_view bytes);

}  // namespace weir::expressions
