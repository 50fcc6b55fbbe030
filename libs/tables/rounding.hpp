// Finding the values that a server would round or cut without a word.
#pragma once

#include "convert/convert.hpp"
#include "text/number_text.hpp"
#include "text/value_text.hpp"

namespace weir::tables {

/// Blames each value for which `fits` is false. `type` is the table's, as the server names it.
template <class T, class Test>
void require(const Column& column, const std::string& type, std::vector<Misfit>& misfits, Test fits) {
  for (std::uint32_t row = 0; row < column.size(); ++row) {
    if (column.is_null(row) || fits(column.get<T>(row))) continue;
    misfits.push_back({row, show_value(column, row) + " doesn't fit the type " + type + " unchanged"});
  }
}

/// The double that has the digits which PostgreSQL shows for a float of 32 bits, as 0.1 for 0.1.
double widen_real(float value);

/// Whether a float of 32 bits holds the value exactly, or one that is spelt the same, as it does 0.1.
bool fits_real(double value);

/// Whether no more than `digits` follow any point in `text`, but for zeros.
bool has_fraction_within(std::string_view text, std::size_t digits);

/// The same for a number, which may have an exponent. `scale` may be negative.
bool has_scale_within(const Numeral& numeral, int scale);

/// How many digits it has before the point, less any leading zeros. It is negative for 0.05, and least for 0.
std::int64_t digits_before_point(const Numeral& numeral);

}  // namespace weir::tables
