#include <weir/error.hpp>

#include "expressions/functions/system_libraries.hpp"

namespace weir::expressions {
namespace {

Error not_on_windows(const std::string& what) { return mistake("weir for Windows has no " + what); }

}  // namespace

NamedZone::NamedZone(std::string_view /*name*/) { throw not_on_windows("time zones"); }
std::int64_t NamedZone::instant_of(std::int64_t /*shown*/) const { throw not_on_windows("time zones"); }
std::int64_t NamedZone::shown_at(std::int64_t /*instant*/) const { throw not_on_windows("time zones"); }

std::string md5_of(std::string_view /*bytes*/) { throw not_on_windows("md5()"); }
std::string sha256_of(std::string_view /*bytes*/) { throw not_on_windows("sha256()"); }
std::string hmac_sha256_of(std::string_view /*key*/, std::string_view /*bytes*/) {
  throw not_on_windows("hmac_sha256()");
}

}  // namespace weir::expressions
