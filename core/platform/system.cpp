#include "platform/system.hpp"

namespace weir::core {

std::vector<fs::path> environment_paths(const std::string& name) {
  constexpr char separator = fs::path::preferred_separator == '/' ? ':' : ';';
  const std::string text = environment(name).value_or("");
  std::vector<fs::path> paths;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(separator, begin), text.size());
    if (end > begin) paths.emplace_back(text.substr(begin, end - begin));
  }
  return paths;
}

}  // namespace weir::core
