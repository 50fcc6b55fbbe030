// One entry of a job's steps or actions: the component that it names, and the options that it gives it.
#pragma once

#include "job/contents.hpp"
#include "job/parameters.hpp"
#include "job/storage.hpp"
#include "loading/catalog.hpp"
#include "messages/problem.hpp"

namespace weir::core {

/// A use of a component, as a step or as an action.
struct Usage {
  ComponentInfo info;
  const Catalog::Entry* entry = nullptr;  // Null for one of the job's own,
  OwnComponent own;                       // which is here.
  std::string id;                         // Of a step.
  std::string subject;                    // For messages: `step "orders"`.
  Setting written;                        // As it stands in the job.
  Setting options;
  Storage storage;

  bool has_options() const { return options.form == Setting::Form::Object; }
  const weir_component& load() const;
  /// Where an option, or a key of the host's, stands; else where the step does.
  Place place_of(std::string_view key) const;
};

/// Finds the component that `usage.written` names, in one of `roles`. Gives the name as it was written; none
/// for one of the job's own. Throws Problems, but sets the role and the name first, as far as they are known.
std::string find_component(Usage& usage, std::initializer_list<Role> roles, const Job::Contents& job,
                           const Catalog& catalog, const Substitution& substitution);

/// The options of `usage.written`, substituted and checked. Throws Problems.
Setting read_usage_options(const Usage& usage, const Substitution& substitution);

/// The keys of a step or an action that are not its component's options, with its kind first.
std::vector<std::string> host_keys(Role role);

}  // namespace weir::core
