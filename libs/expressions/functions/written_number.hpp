// Numbers as accountants and spreadsheets write them.
#pragma once

#include <optional>
#include <string>

namespace weir::expressions {

/// The number, as -1234.50. It may have a currency, a sign on either side or brackets, and groups of digits.
/// Nothing for any other text, since 12 pcs, 5% or 1.5K would be taken for what they are not.
std::optional<std::string> plain_number_in(std::string_view text, char decimal_mark);

}  // namespace weir::expressions
