// The type and the spelling that one column's profile allows.
#pragma once

#include "inference/text_profile.hpp"
#include "inference/text_reader.hpp"

namespace weir {

/// Why a column that looks typed stays text.
struct Doubt {
  std::pair<std::size_t, std::uint64_t> place;  // The file and line of the first such value.
  std::string reason;                           // It names the option that would settle the matter.
};

struct Verdict {
  Type type;
  std::array<Form, 2> forms;  // By Origin::comma_delimited.
  bool has_fraction = false;  // Whether the column shows its decimal mark.
  std::optional<Doubt> doubt;
};

/// `commas_nearby` says that another column has decimal commas, which makes 1.234 ambiguous.
Verdict judge(const TextProfile& profile, bool commas_nearby);

}  // namespace weir
