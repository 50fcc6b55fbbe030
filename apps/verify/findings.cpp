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
  if (answer.verdict == Verdict::Failed) {
    failures_.push_back(fmt::format("{}: {}", title_, check));
  } else if (is_strict_ && answer.verdict != Verdict::Passed) {
    failures_.push_back(
        fmt::format("{}: {} ({})", title_, check, verdict_names[static_cast<std::size_t>(answer.verdict)]));
  }
  const auto same = std::ranges::find(lines_, answer, &Line::answer);
  if (same == lines_.end()) {
    lines_.push_back({answer, {check}});
  } else {
    same->checks.push_back(check);
  }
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
  app::say_error(fmt::format("the plugin failed {}\n  {}", core::count_of(failures_.size(), "check"),
                             joined(failures_, "\n  ")));
  return static_cast<int>(Status::Failed);
}

}  // namespace weir::verifying
