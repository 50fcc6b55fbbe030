#include "messages/flag_names.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <string_view>
#include <weir/message.hpp>

namespace weir::core {
namespace {

struct FlagName {
  std::string_view flag;
  std::string_view in_cpp;
};

/// The first that fits is taken.
constexpr auto flag_names = std::to_array<FlagName>({{"--all", "PreviewRequest::reads_all"},
                                                     {"--allow-effects", "PreviewRequest::allows_effects"},
                                                     {"--commit-rows", "Context::commit_rows"},
                                                     {"--dir", "make_plan()"},
                                                     {"--from-start", "Context::from_start"},
                                                     {"--from NAME", "the last argument of source_at()"},
                                                     {"--from", "the last argument of source_at()"},
                                                     {"--max-rejects", "Context::max_rejects"},
                                                     {"--memory", "Context::memory"},
                                                     {"--min-rows", "Context::min_rows"},
                                                     {"--rejects FILE", "Context::rejects"},
                                                     {"--rejects", "Context::rejects"},
                                                     {"--report", "Context::report"},
                                                     {"--reset", "StateRequest::removes"},
                                                     {"--state FILE", "Context::state"},
                                                     {"--state", "Context::state"},
                                                     {"--step", "PreviewRequest::step"},
                                                     {"--temp-dir", "TMPDIR"},
                                                     {"--to NAME", "the last argument of destination_at()"}});

std::atomic<bool> names_flags = false;

/// The flag that `text` starts with, or null.
const FlagName* flag_at(std::string_view text) {
  const auto* found = std::ranges::find_if(flag_names, [&](const FlagName& name) {
    if (!text.starts_with(name.flag)) return false;
    const unsigned char next = text.size() > name.flag.size() ? text[name.flag.size()] : ' ';
    return std::isalnum(next) == 0 && next != '-' && next != '.' && next != '/';
  });
  return found == flag_names.end() ? nullptr : found;
}

/// The length of the quotation that `text` starts with. One that is not closed ends with its line.
std::size_t quotation_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

}  // namespace

std::string without_flags(std::string text) {
  if (names_flags || text.find("--") == std::string::npos) return text;
  std::string out;
  for (std::string_view rest = text; !rest.empty();) {
    const bool starts_word = out.empty() || out.back() == ' ' || out.back() == '\n';
    if (const FlagName* name = starts_word ? flag_at(rest) : nullptr) {
      if (out.ends_with("add ")) out.replace(out.size() - 4, 3, "set");
      out += name->in_cpp;
      rest.remove_prefix(name->flag.size());
    } else {
      const std::size_t length = rest.front() == '"' ? quotation_length(rest) : 1;
      out += rest.substr(0, length);
      rest.remove_prefix(length);
    }
  }
  return out;
}

}  // namespace weir::core

void weir::name_flags_in_messages() { core::names_flags = true; }
