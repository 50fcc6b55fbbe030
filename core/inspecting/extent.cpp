#include "inspecting/extent.hpp"

#include "files/codec.hpp"
#include "planning/source_files.hpp"

namespace weir::core {
namespace {

using Size = Extent::Size;

constexpr std::uint64_t most_small_bytes = std::uint64_t{16} << 20;
/// Far above the usual, since a guess that is too low costs a long wait.
constexpr std::uint64_t assumed_compression = 100;

Size size_of(const std::vector<MatchedFile>& files) {
  std::uint64_t bytes = 0;
  for (const auto& file : files) {
    if (!file.size) return Size::Pipe;
    bytes += *file.size * (is_compressed(file.path) ? assumed_compression : 1);
  }
  return bytes > most_small_bytes || files.size() > most_small_files ? Size::Large : Size::Small;
}

}  // namespace

Extent extent_of(const Session& session, const StepSpec& source) {
  if (!source.options.find("path")) return {};
  try {
    auto files = files_of(source, session.files(source.storage)).files;
    const Size size = size_of(files);
    return {size, std::move(files)};
  } catch (const Error&) {
    // Opening the source says why. A path that the host doesn't handle may mean anything.
    return {source.info.is(WEIR_FILES) ? Size::Missing : Size::Unknown};
  }
}

}  // namespace weir::core
