#include "job_or_data.hpp"

#include <weir/error.hpp>

#include "platform/descriptor.hpp"
#include "running.hpp"

namespace weir::app {
namespace {

constexpr std::uint64_t largest_likely_job = std::uint64_t{2} << 20;

bool is_step(const Setting& value) {
  return value.find("source") || value.find("transform") || value.find("destination");
}

bool has_steps(const Job::Contents& job) {
  if (!job.syntax_error) {
    const Setting* steps = job.root.find("steps");
    return steps && std::ranges::any_of(steps->items, is_step);
  }
  const std::size_t first = job.text.find_first_not_of(" \t\r\n");
  const std::size_t steps = job.text.find("\"steps\"");
  return steps != std::string::npos && (job.text[first] == '{' || job.text[first] == '/') &&
         job.text.find("\"source\"", steps) != std::string::npos;
}

}  // namespace

bool looks_like_job(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension().string();
  if (equal_ignoring_case(extension, ".jsonc")) return true;
  if (!extension.empty() && !equal_ignoring_case(extension, ".json")) return false;
  const auto facts = core::file_facts(path);
  return path != "-" && facts && facts->is_regular && facts->size <= largest_likely_job &&
         has_steps(read_job_file(path).contents());
}

}  // namespace weir::app
