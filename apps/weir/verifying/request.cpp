// The fields follow one another, each ended by a NUL, which no word of a command line can hold.
#include "verifying/request.hpp"

namespace weir::verifying {

std::string Request::to_bytes() const {
  std::string bytes;
  const auto add = [&](const std::string& field) { bytes += field + '\0'; };
  for (const auto& path : {library, sample, sample_library}) add(path.string());
  for (const auto& text : {only, sample_source, check}) add(text);
  add(allows_effects ? "1" : "0");
  add(std::to_string(timeout.count()));
  add(std::to_string(component));
  for (const auto& [key, value] : options) {
    add(key);
    add(value);
  }
  return bytes;
}

Request Request::from_bytes(std::string_view bytes) {
  const auto next = [&] {
    std::string field(bytes.substr(0, bytes.find('\0')));
    bytes.remove_prefix(std::min(field.size() + 1, bytes.size()));
    return field;
  };
  Request request;
  for (auto* path : {&request.library, &request.sample, &request.sample_library}) *path = next();
  for (auto* text : {&request.only, &request.sample_source, &request.check}) *text = next();
  request.allows_effects = next() == "1";
  request.timeout = std::chrono::seconds(std::stoll(next()));
  request.component = std::stoul(next());
  while (!bytes.empty()) {
    std::string key = next();
    request.options.emplace_back(std::move(key), next());
  }
  return request;
}

}  // namespace weir::verifying
