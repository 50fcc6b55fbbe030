// The checks, each of which runs in a process of its own. docs/verify.md explains them.
//
// A check that returns has passed. Any other verdict ends the process: see answer.hpp.
#pragma once

#include <weir/abi/plugin.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace weir::verifying {

struct Request;
struct Case;

// library_checks.cpp
void check_exports(const Request& request);
void check_sizes(const Request& request);
/// No check: its answer has `kind flags name` for each component. It is skipped if the user's flags don't
/// suit them.
void list_components(const Request& request);

// description_checks.cpp
void check_description(const Case& subject);
void check_example(const Case& subject);

// row_checks.cpp
void check_output(const Case& subject);
void check_sliced(const Case& subject);
void check_empty(const Case& subject);
void check_nulls(const Case& subject);
void check_large(const Case& subject);
void check_needs(const Case& subject);
void check_stateless(const Case& subject);
void check_threads(const Case& subject);
void check_pipe(const Case& subject);
void check_damage(const Case& subject);

// conduct_checks.cpp
void check_releases(const Case& subject);
void check_stopping(const Case& subject);
void check_abort(const Case& subject);
void check_io_errors(const Case& subject);
void check_effects(const Case& subject);
void check_newer_host(const Case& subject);

// type_checks.cpp
void check_types(const Case& subject);

// table_checks.cpp
void check_gather(const Case& subject);
void check_bounds(const Case& subject);
void check_tables(const Case& subject);

// resuming_checks.cpp
void check_resuming(const Case& subject);

// keeper_checks.cpp
void check_states(const Case& subject);
void check_kills(const Case& subject);

// file_system_checks.cpp
void check_stored_files(const Case& subject);
void check_uploads(const Case& subject);

struct LibraryCheck {
  std::string_view name;
  void (*run)(const Request&);
};
inline constexpr std::array<LibraryCheck, 3> library_checks{
    {{"exports", check_exports}, {"sizes", check_sizes}, {"components", list_components}}};

inline constexpr unsigned sources = 1U << WEIR_SOURCE;
inline constexpr unsigned transforms = 1U << WEIR_TRANSFORM;
inline constexpr unsigned destinations = 1U << WEIR_DESTINATION;
inline constexpr unsigned steps = sources | transforms | destinations;
inline constexpr unsigned runners = steps | 1U << WEIR_ACTION;
inline constexpr unsigned file_systems = 1U << WEIR_FILE_SYSTEM;
inline constexpr unsigned all_kinds = runners | file_systems;

struct Check {
  std::string_view name;
  void (*run)(const Case&);
  unsigned kinds;
  std::uint32_t flags = 0;  // That a component must have, for the check to apply.
  bool is_basic = false;    // The later checks build on it.
};
inline constexpr std::array<Check, 27> checks{
    {{"description", check_description, all_kinds, 0, true},
     {"example", check_example, all_kinds, 0, true},
     {"output", check_output, runners, 0, true},
     {"releases", check_releases, steps},
     {"sliced", check_sliced, transforms | destinations},
     {"empty", check_empty, transforms | destinations},
     {"nulls", check_nulls, transforms | destinations},
     {"large", check_large, transforms | destinations},
     {"types", check_types, transforms | destinations},
     {"needs", check_needs, sources | transforms},
     {"stateless", check_stateless, transforms, WEIR_STATELESS},
     {"threads", check_threads, sources | destinations},
     {"pipe", check_pipe, sources, WEIR_FILES},
     {"damage", check_damage, sources, WEIR_FILES},
     {"io_errors", check_io_errors, sources | destinations, WEIR_FILES},
     {"stopping", check_stopping, runners},
     {"abort", check_abort, destinations},
     {"effects", check_effects, runners},
     {"newer_host", check_newer_host, runners},
     {"gather", check_gather, transforms},
     {"bounds", check_bounds, sources | transforms},
     {"tables", check_tables, sources, WEIR_TABLES},
     {"resuming", check_resuming, sources},
     {"states", check_states, destinations},
     {"kills", check_kills, destinations},
     {"files", check_stored_files, file_systems},
     {"uploads", check_uploads, file_systems}}};

}  // namespace weir::verifying
