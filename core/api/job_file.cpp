// A job from a file.
#include <weir/error.hpp>

#include "files/file_reader.hpp"
#include "job/contents.hpp"
#include "job/yaml_reader.hpp"

namespace weir {
namespace {

constexpr std::size_t max_job_bytes = std::size_t{64} << 20;
constexpr std::uint64_t largest_likely_job = std::uint64_t{2} << 20;

std::string read_job_text(const std::string& path) {
  const core::InputSettings settings{.is_text = true, .waiting = [] {}};
  core::FileReader input(core::local_file_system().open(path), path, settings);
  std::string text;
  while (true) {
    const std::size_t size = text.size();
    if (size > max_job_bytes || input.length() > max_job_bytes) {
      throw mistake("a job file may have 64 MiB at most")
          .in_file(path)
          .with_hint("`weir copy` takes a file of data");
    }
    text.resize(size + (std::size_t{64} << 10));
    const auto got = input.read(std::span(text).subspan(size));
    text.resize(size + got.count);
    if (got.ended) return text;
  }
}

bool is_step(const Setting& value) {
  return value.find("source") || value.find("transform") || value.find("destination");
}

bool has_steps(const Job::Contents& job) {
  if (!job.syntax_error) {
    const Setting* steps = job.root.find("steps");
    return steps && std::ranges::any_of(steps->items, is_step);
  }
  const std::size_t steps = job.text.find("\"steps\"");
  if (steps == std::string::npos) return false;
  const char first = job.text[job.text.find_first_not_of(" \t\r\n")];
  const bool opens_object_or_comment = first == '{' || first == '/';
  return opens_object_or_comment && job.text.find("\"source\"", steps) != std::string::npos;
}

}  // namespace

Job Job::load(const std::string& path) {
  try {
    return parse(read_job_text(path), path == "-" ? "standard input" : path);
  } catch (Error& error) {
    error.fault = Fault::Mistake;
    throw;
  }
}

bool Job::is_job_file(const std::string& path) {
  const std::string extension = std::filesystem::path(path).extension().string();
  if (equal_ignoring_case(extension, ".jsonc") || core::is_yaml_name(path)) return true;
  if (!extension.empty() && !equal_ignoring_case(extension, ".json")) return false;
  const auto facts = core::file_facts(path);
  const bool is_small_file = path != "-" && facts && facts->is_regular && facts->size <= largest_likely_job;
  return is_small_file && has_steps(load(path).contents());
}

}  // namespace weir
