#include "request.hpp"

#include <weir/error.hpp>

#include "text/pieces.hpp"

namespace weir::verifying {

Request Request::from_words(const std::vector<std::string>& words) {
  constexpr std::size_t first_option = 11;
  if (words.size() < first_option)
    throw mistake("this program is for weir's own use").with_hint("`weir plugin verify FILE` runs it");
  Request request{.library = words[0],
                  .only = words[1],
                  .sample = words[2],
                  .sample_library = words[3],
                  .sample_source = words[4],
                  .place = words[5],
                  .allows_effects = words[6] == "1",
                  .is_strict = words[7] == "1",
                  .timeout = std::chrono::seconds(std::stoll(words[8])),
                  .check = words[9],
                  .component = std::stoul(words[10])};
  for (std::size_t i = first_option; i + 1 < words.size(); i += 2)
    request.options.emplace_back(words[i], words[i + 1]);
  return request;
}

std::string Request::to_bytes() const {
  std::vector<std::string> words{library.string(),        only,          sample.string(),
                                 sample_library.string(), sample_source, place};
  words.insert(words.end(), {allows_effects ? "1" : "0", is_strict ? "1" : "0",
                             std::to_string(timeout.count()), check, std::to_string(component)});
  for (const auto& [key, value] : options) words.insert(words.end(), {key, value});
  std::string bytes;
  for (const auto& word : words) bytes += word + '\0';
  return bytes;
}

Request Request::from_bytes(std::string_view bytes) {
  std::vector<std::string> words = split_at('\0', bytes);
  words.pop_back();  // Nothing follows the last NUL.
  return from_words(words);
}

}  // namespace weir::verifying
