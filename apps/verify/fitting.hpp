// Finding a trial from which rows come: options, and an input that suits them.
#pragma once

#include <weir/detail/extension.hpp>
#include "answer.hpp"
#include "request.hpp"
#include "trial.hpp"

namespace weir::verifying {

/// What a check is given.
struct Case {
  const Request& request;
  const std::vector<Component>& plugin;
  const Component& component;

  const ComponentInfo& info() const { return component.info; }
  bool is(Role role) const { return info().role == role; }
};

/// The component's optional table of that type. Without one, the check doesn't apply.
template <class Optional>
const Optional& require_table(const Case& subject) {
  const auto* table = detail::extension_of<Optional>(*subject.component.raw);
  if (!table) conclude(Verdict::Irrelevant);
  return *table;
}

struct Fit {
  Trial trial;
  Outcome outcome;     // Under the usual conditions.
  std::string origin;  // Of its input, in words.
};

/// Skips the check, saying what would help, if the component may not be run or no rows come of any trial.
Fit fit(const Case& subject);

/// For a source with WEIR_FILES: a trial on a file of these bytes, whatever comes of it.
Trial trial_on(const Case& subject, const std::string& bytes);

/// The rows that the plugin's own source finds where the destination of `trial` writes, given these files.
/// Nothing if it has no such source; no rows if that fails, as before the first write.
std::optional<std::vector<std::string>> read_back(const Case& subject, const Trial& trial,
                                                  const Files& files);

std::vector<Component> load_components(const std::filesystem::path& library);

}  // namespace weir::verifying
