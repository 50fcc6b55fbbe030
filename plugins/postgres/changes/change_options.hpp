// The options of `postgres_changes`.
#pragma once

#include <weir/follow.hpp>

#include "postgres/address.hpp"

namespace weir::pg {

struct ChangeOptions {
  static void declare(Description& description);
  /// Throws a mistake.
  static ChangeOptions read(const Options& options, Services services);

  /// How the default names of all the jobs of that home start.
  static std::string start_of_names(const Owner& owner) { return "weir_" + owner.home + "_"; }
  /// It is the same each time, so a first run that was killed leaves nothing that the next can't find.
  std::string default_name(const Owner& owner) const;
  /// Whether `tables` and `except` would choose a table of this name.
  bool would_choose(const std::string& table) const;
  /// Equal for the steps that one step of a job stands for.
  std::string identity() const;

  Address address;
  TextList tables;
  TextList except;
  std::optional<std::string> slot;
  std::optional<std::string> publication;
  bool follows = false;
};

}  // namespace weir::pg
