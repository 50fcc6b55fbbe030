#include "trial.hpp"

#include <fmt/core.h>

#include "folder.hpp"
#include "subject.hpp"

namespace weir::verifying {
namespace {

void drive_by_role(Subject& subject) {
  subject.create();
  switch (subject.trial.info().role) {
    case Role::Source:
      drive_source(subject);
      break;
    case Role::Transform:
      drive_transform(subject);
      break;
    case Role::Destination:
      drive_destination(subject);
      break;
    case Role::Action:
      subject.mark_opened();
      subject.call("run", subject.table<weir_action>().run);
      break;
    case Role::FileSystem:
      break;  // It has checks of its own.
  }
}

/// Quotes the part of a line that starts a little before `at`.
std::string excerpt(const std::vector<std::string>& lines, std::size_t index, std::size_t at) {
  if (index >= lines.size()) return "missing";
  constexpr std::size_t before = 30;
  const std::string_view line = lines[index];
  const std::string_view part = line.substr(at - std::min(at, before), 3 * before);
  const bool is_plain = utf8_prefix(part) == part.size();
  return fmt::format("{}{}{}", at > before ? "..." : "",
                     is_plain ? "`" + std::string(part) + "`" : quote(part),
                     part.end() != line.end() ? "..." : "");
}

}  // namespace

Outcome drive(const Trial& trial, const Conditions& conditions) {
  Subject subject(trial, conditions);
  try {
    drive_by_role(subject);
  } catch (Error& error) {
    subject.outcome.failure = std::move(error);
  } catch (const Stopped&) {
    subject.outcome.was_stopped = true;
  } catch (const Cut&) {
    subject.outcome.was_cut = true;
  }
  subject.close();
  return std::move(subject.outcome);
}

Outcome run(const Trial& trial, const Conditions& conditions) {
  reset_folder(trial.files);
  Outcome outcome = drive(trial, conditions);
  outcome.files = read_folder();
  return outcome;
}

std::optional<std::string> difference(const Results& expected, const Results& found) {
  Results both = expected;
  both.insert(found.begin(), found.end());
  for (const auto& [heading, ignored] : both) {
    const auto lines_in = [&name = heading](const Results& results) {
      return results.contains(name) ? results.at(name) : std::vector<std::string>();
    };
    const auto wanted = lines_in(expected);
    const auto got = lines_in(found);
    const auto [a, b] = std::ranges::mismatch(wanted, got);
    if (a == wanted.end() && b == got.end()) continue;
    const auto index = static_cast<std::size_t>(a - wanted.begin());
    const std::size_t at =
        a == wanted.end() || b == got.end() ? 0 : std::ranges::mismatch(*a, *b).in1 - a->begin();
    return fmt::format("entry {} of {} is {}, and should be {}", index + 1, heading, excerpt(got, index, at),
                       excerpt(wanted, index, at));
  }
  return std::nullopt;
}

}  // namespace weir::verifying
