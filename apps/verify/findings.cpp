#include "findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <weir/report.hpp>

#include "messages/wording.hpp"
#include "terminal/printing.hpp"
#include "text/pieces.hpp"

namespace weir::verifying {

void Findings::begin(std::string title) {
  print_part();
  title_ = std::move(title);
}

void Findings::add(std::string_view check, const Answer& answer) {
  if (answer.verdict == Verdict::Irrelevant) return;
  ++counts_[static_cast<std::size_t>(answer.verdict)];
  if (answer.verdict == Verdict::Failed) failures_.push_back(fmt::format("{}: {}", title_, check));
  const auto same = std::ranges::find(lines_, answer, &Line::answer);
  if (same == lines_.end()) {
    lines_.push_back({answer, {check}});
  } else {
    same->checks.push_back(check);
  }
}

/// Checks that have the same answer, as all do that one obstacle has stopped, share a line.
void Findings::add_strict_failure(Verdict verdict, const std::vector<std::string_view>& names) {
  if (verdict != Verdict::Warning && verdict != Verdict::Skipped) return;
  const std::string more = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
  failures_.push_back(fmt::format("{}: {}{} ({})", title_, names.front(), more,
                                  verdict_names[static_cast<std::size_t>(verdict)]));
}

void Findings::print_part() {
  if (lines_.empty()) return;
  std::ranges::stable_sort(lines_, {}, [](const Line& line) { return line.answer.verdict; });
  std::string text = title_ + "\n";
  for (const auto& [answer, names] : lines_) {
    text += fmt::format("  {:<8} {}{}", verdict_names[static_cast<std::size_t>(answer.verdict)],
                        joined(names, ", "), answer.text.empty() ? "" : ": ");
    for (const char c : answer.text) text += c == '\n' ? "\n             " : std::string(1, c);
    text += '\n';
    if (is_strict_) add_strict_failure(answer.verdict, names);
  }
  app::print(text);
  lines_.clear();
}

int Findings::end() {
  print_part();
  const auto [passed, warnings, skipped, failed] = counts_;
  app::print(fmt::format("\n{} passed, {} failed, {} skipped, {}\n", passed, failed, skipped,
                         core::count_of(warnings, "warning")));
  if (failures_.empty()) return 0;
  const std::string lead = is_strict_ ? "--strict wants every check to pass, and the plugin did not pass " +
                                            core::count_of(failed + skipped + warnings, "check")
                                      : "the plugin failed " + core::count_of(failed, "check");
  app::say_error(lead + "\n  " + joined(failures_, "\n  "));
  return static_cast<int>(Status::Failed);
}

}  // namespace weir::verifying
