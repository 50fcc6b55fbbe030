#include "files/numbered_names.hpp"

#include <charconv>

#include <weir/options.hpp>
#include "files/output_path.hpp"

namespace weir::core {
namespace {

/// The numbers that `text` may start with: several, as what follows a number may be digits too.
std::set<std::uint64_t> leading_numbers(std::string_view text) {
  std::set<std::uint64_t> numbers;
  for (std::size_t digits = least_number_digits; digits <= text.size(); ++digits) {
    std::uint64_t number = 0;
    const char* end = text.data() + digits;
    const auto parsed = std::from_chars(text.data(), end, number);
    if (parsed.ptr != end) break;
    numbers.insert(number);
  }
  return numbers;
}

/// A folder may take files and yet not show them.
std::vector<std::string> visible_names(FileSystem& file_system, const fs::path& folder) {
  try {
    return file_system.list(folder);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

// Only the store knows which spellings are one name, so every number in the right place counts.
const NumberedNames::Numbers& NumberedNames::numbers_after(const fs::path& start) {
  const fs::path folder = start.has_parent_path() ? start.parent_path() : ".";
  const std::size_t lead = start.filename().string().size();
  const auto [known, is_new] = numbers_.try_emplace({folder, lead});
  if (!is_new) return known->second;
  for (const std::string_view entry : visible_names(file_system_, folder)) {
    if (entry.size() > lead) known->second.merge(leading_numbers(entry.substr(lead)));
  }
  return known->second;
}

std::vector<std::string> NumberedNames::existing(const std::string& path) {
  const std::size_t batch_at = path.find(batch_mark);
  const std::size_t first_at = std::min(batch_at, path.find(shard_mark));
  if (first_at == std::string::npos) return file_system_.facts(path) ? TextList{path} : TextList();

  const std::string_view mark = first_at == batch_at ? batch_mark : shard_mark;
  std::vector<std::string> names;
  for (const std::uint64_t number : numbers_after(path.substr(0, first_at))) {
    if (mark == batch_mark && number == 0) continue;  // Batches count from 1.
    for (auto& name : existing(with_number(path, mark, number))) names.push_back(std::move(name));
  }
  return names;
}

}  // namespace weir::core
