#include "files/output_path.hpp"

#include <fmt/core.h>

#include <weir/error.hpp>
#include "files/numbered_names.hpp"

namespace weir::core {
namespace {

constexpr std::string_view run_placeholder = "{run}";

}  // namespace

std::string with_number(std::string path, std::string_view mark, std::uint64_t number) {
  for (auto at = path.find(mark); at != std::string::npos; at = path.find(mark, at)) {
    path.replace(at, mark.size(), fmt::format("{:0{}}", number, least_number_digits));
  }
  return path;
}

bool has_run_number(std::string_view path) { return path.find(run_placeholder) != std::string_view::npos; }

std::string with_run_number(std::string path, std::uint64_t run) {
  return with_number(std::move(path), run_placeholder, run);
}

bool OutputPath::is_per_batch() const { return written_.find(batch_mark) != std::string::npos; }

std::string OutputPath::name(std::uint64_t batch) const { return with_number(written_, batch_mark, batch); }

fs::path OutputPath::batch_folder() const {
  if (!is_per_batch()) return {};
  const fs::path folder = fs::path(written_.substr(0, written_.find(batch_mark))).parent_path();
  return folder.empty() ? "." : folder;
}

std::vector<std::string> OutputPath::existing_batches() const {
  if (!is_per_batch()) return {};
  return NumberedNames(file_system_).existing(written_);
}

}  // namespace weir::core
