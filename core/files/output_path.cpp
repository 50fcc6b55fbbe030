#include "files/output_path.hpp"

#include <fmt/core.h>

#include <charconv>
#include <weir/error.hpp>

#include "native/real_path.hpp"

namespace weir::core {
namespace {

constexpr std::string_view placeholder = "{batch}";

fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path real = native::real_path(path, error);
  if (error) throw failure("can't be reached: " + error.message()).in_file(real.string());
  return real;
}

}  // namespace

bool OutputPath::is_per_batch() const { return written_.find(placeholder) != std::string::npos; }

bool OutputPath::is_stream() const {
  if (written_ == "-" || is_descriptor_path(written_)) return true;
  const auto facts = file_facts(written_);
  return facts && !facts->is_regular && !facts->is_folder;
}

std::string OutputPath::name(std::uint64_t batch) const {
  std::string name = written_;
  for (auto at = name.find(placeholder); at != std::string::npos; at = name.find(placeholder, at)) {
    name.replace(at, placeholder.size(), fmt::format("{:05}", batch));
  }
  return name;
}

fs::path OutputPath::target(std::uint64_t batch) const { return resolved(name(batch)); }

fs::path OutputPath::folder() const {
  if (!is_per_batch()) return target(1).parent_path();
  const fs::path fixed = fs::path(written_.substr(0, written_.find(placeholder))).parent_path();
  return resolved(fixed.empty() ? "." : fixed);
}

std::vector<std::string> OutputPath::existing_batches() const {
  const std::string lead = comparable(fs::path(written_.substr(0, written_.find(placeholder))).filename());
  // What follows the number may be digits too, so every length of number is tried.
  std::vector<std::uint64_t> batches;
  std::error_code missing;
  for (fs::directory_iterator it(folder(), missing), end; !missing && it != end; it.increment(missing)) {
    const std::string entry = comparable(it->path().filename());
    for (std::size_t digits = 5; entry.starts_with(lead) && lead.size() + digits <= entry.size(); ++digits) {
      std::uint64_t batch = 0;
      const char* first = entry.data() + lead.size();
      if (std::from_chars(first, first + digits, batch).ptr != first + digits) break;
      if (batch > 0 && file_facts(name(batch))) batches.push_back(batch);
    }
  }
  std::ranges::sort(batches);
  batches.erase(std::ranges::unique(batches).begin(), batches.end());
  std::vector<std::string> names;
  names.reserve(batches.size());
  for (const auto batch : batches) names.push_back(name(batch));
  return names;
}

std::optional<std::string> OutputPath::identity() const {
  if (is_null_device(written_)) return std::nullopt;
  if (written_ == "-" || written_ == "/dev/stdout") return "-";
  return is_descriptor_path(written_) ? written_ : comparable(target(1));
}

}  // namespace weir::core
