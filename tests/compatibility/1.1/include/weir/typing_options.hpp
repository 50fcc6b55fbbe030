// The options by which users say how text becomes typed values. Every source that has one spells it alike.
#pragma once

#include <weir/description.hpp>

namespace weir {

/// `types` and `infer`.
inline void declare_type_options(Description& description) {
  description
      .optional<TextMap>(
          "types",
          R"(Types for some of the columns, as {"zip": "text"}. A value that doesn't fit is a bad row.)")
      .optional<std::int64_t>(
          "infer",
          "How many rows the other columns' types are inferred from: all (the default for "
          "files), a number (10000 for a pipe) or none.")
      .choices({"all", "none"});
}

/// `null`, `trim`, `decimal`, `thousands` and `date_format`.
inline void declare_spelling_options(Description& description) {
  description.optional<TextList>("null", R"(Markers that stand for null, such as ["n/a", "-"].)")
      .by_column()
      .option<bool>("trim", "Removes the spaces around text too, as it does around any other value.", "false")
      .optional<std::string>("decimal",
                             "The decimal mark. By default it is found where the values allow one reading.")
      .choices({".", ","})
      .by_column()
      .optional<std::string>("thousands",
                             "The mark between thousands: a comma, a point, a space or an apostrophe.")
      .by_column()
      .optional<std::string>("date_format", "How dates or times are spelt, as for strptime: %d/%m/%Y.")
      .by_column();
}

}  // namespace weir
