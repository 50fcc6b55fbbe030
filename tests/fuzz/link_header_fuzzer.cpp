// Any bytes as a Link header: a link that is found stands in it, and one that is put first is found.
#include <cstdint>
#include <cstdlib>

#include "http/link_header.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string header(reinterpret_cast<const char*>(data), size);
  const auto link = weir::http::next_link_in(header);
  if (link && header.find("<" + *link + ">") == std::string::npos) std::abort();
  if (weir::http::next_link_in("<a>; rel=next, " + header) != "a") std::abort();
  return 0;
}
