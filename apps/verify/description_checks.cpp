#include <fmt/core.h>

#include "answer.hpp"
#include "checks.hpp"
#include "choices.hpp"
#include "fitting.hpp"
#include "folder.hpp"
#include "job/options.hpp"

namespace weir::verifying {
namespace {

void check_flags(const ComponentInfo& info, std::uint32_t own_flags) {
  struct Flag {
    std::uint32_t bit;
    std::string_view name;
    unsigned kinds;
  };
  constexpr std::array<Flag, 10> flags{{{WEIR_EFFECTS, "WEIR_EFFECTS", all_kinds},
                                        {WEIR_STATELESS, "WEIR_STATELESS", transforms},
                                        {WEIR_LIMITS, "WEIR_LIMITS", transforms},
                                        {WEIR_FILES, "WEIR_FILES", sources | destinations},
                                        {WEIR_TEXT, "WEIR_TEXT", all_kinds},
                                        {WEIR_APPENDS, "WEIR_APPENDS", destinations},
                                        {WEIR_TABLES, "WEIR_TABLES", sources},
                                        {WEIR_NO_REPEATS, "WEIR_NO_REPEATS", transforms},
                                        {WEIR_SHARES_FILE, "WEIR_SHARES_FILE", destinations},
                                        {WEIR_SPILLS, "WEIR_SPILLS", steps}}};
  std::uint32_t unknown = own_flags;
  for (const Flag& flag : flags) {
    unknown &= ~flag.bit;
    const bool suits_kind = (flag.kinds & (1U << static_cast<unsigned>(info.role))) != 0;
    if (info.is(flag.bit) && !suits_kind)
      breach(fmt::format("it has the flag {}, which no {} may have", flag.name, name_of(info.role)));
  }
  if (unknown != 0) breach(fmt::format("it has the unknown flags {:#x}", unknown));
}

void check_endpoints(const ComponentInfo& info) {
  if (info.role == Role::FileSystem && info.extensions.empty() == info.schemes.empty())
    breach("a file system has either schemes or extensions");
  for (const auto& extension : info.extensions) {
    if (!extension.starts_with('.'))
      breach(fmt::format("its extension {} doesn't start with a dot", quote(extension)));
    if (!info.option("path")) breach("it has extensions, but no option \"path\" for the file's name");
  }
  for (const auto& scheme : info.schemes) {
    if (scheme.find_first_of(":/") != std::string::npos)
      breach(fmt::format("its scheme {} is more than a name", quote(scheme)));
    if (!info.option("url") && info.role != Role::FileSystem) breach("it has schemes, but no option \"url\"");
  }
}

void check_default(const OptionInfo& option) {
  try {
    if (option.default_value) core::read_option(Setting::word(*option.default_value), option);
  } catch (const core::Problems& problems) {
    breach(fmt::format("a default is wrong: {}", problems.what()));
  }
}

Trial example_trial(const Case& subject) {
  try {
    return trial_with(subject.component, example_of(subject.info()), subject.request);
  } catch (const core::Problems& problems) {
    if (subject.info().example.find("${") != std::string::npos) skip("it has parameters");
    const Error& error = problems.all.front().error;
    breach(error.message + (error.hint.empty() ? "" : "; " + error.hint));
  }
}

}  // namespace

void check_description(const Case& subject) {
  const ComponentInfo& info = subject.info();
  const auto is_twin = [&](const Component& other) {
    return other.info.name == info.name && other.info.role == info.role;
  };
  if (std::ranges::count_if(subject.plugin, is_twin) > 1)
    breach("the plugin has another of the same kind and name");
  if (info.summary().empty()) breach("it has no help, or the first line of its help is empty");
  check_flags(info, subject.component.raw->flags);
  check_endpoints(info);
  std::ranges::for_each(info.options, check_default);
  const auto bare = std::ranges::find(info.options, "", &OptionInfo::help);
  if (bare != info.options.end())
    conclude(Verdict::Warning, fmt::format("the option {} has no help", quote(bare->name)));
}

void check_example(const Case& subject) {
  if (subject.info().example.empty()) skip("it has none");
  Trial trial = example_trial(subject);
  // The example's paths may be anywhere, and `create` has no use for them.
  if (subject.info().is(WEIR_FILES)) {
    const std::string name = file_name(subject.info());
    trial.options.set("path", subject.is(Role::Source) ? Setting::list({name}) : Setting(name));
    trial.files[name] = "";
  }
  const Outcome outcome = run(trial, {.calls = 1});
  if (const auto change = change_between(trial.files, outcome.files))
    breach("`create` must have no effects, but it " + *change);
  if (!outcome.failure) return;
  const std::string text = "`create` refused it: " + outcome.failure->message;
  if (outcome.failure->fault == Fault::Mistake) breach(text);
  skip(text);
}

}  // namespace weir::verifying
