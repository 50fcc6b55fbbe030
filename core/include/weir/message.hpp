// A note, a warning or an error, with what it is about.
#pragma once

#include <cstdint>
#include <string>
#include <weir/export.hpp>

namespace weir {

/// What is not known is empty, or 0. Secrets are masked.
struct Message {
  std::string text;             // Whole, as people are shown it.
  std::string step;             // Its id.
  std::string file;             // Of the data; for a mistake in a job, the job's.
  std::uint64_t line = 0;       // From 1, as are the next two.
  std::uint64_t record = 0;     // In place of `line`, where a source has no lines.
  std::uint64_t character = 0;  // In a job's line.
  std::string column;           // Its name.
};

/// From now on, throughout the process, a message names a flag of the weir program, such as --from-start,
/// where it would name what stands for that in C++. For a program that has those flags.
WEIR_CORE_API void name_flags_in_messages();

}  // namespace weir
