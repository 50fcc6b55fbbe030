// The commonest spellings of each type, read with no look at the others.
#pragma once

#include "inference/plain_number.hpp"
#include "inference/text_reader.hpp"
#include "text/late_zeros.hpp"
#include "text/number_text.hpp"
#include "text/plain_time.hpp"

namespace weir {

/// Each read() gives whether it could set the value. If not, the general reader decides.
class QuickValues {
 public:
  QuickValues(const Type& type, const Form& form)
      : late_zeros_(form.late_zeros.get()),
        scale_(static_cast<unsigned>(type.scale())),
        most_digits_(static_cast<unsigned>(std::min(type.precision(), 18))),
        has_points_(form.marks.decimal == '.'),
        guards_zeros_(form.guards_zeros),
        is_iso_(!form.date_format) {}

  static bool read(Int /*type*/, const PlainNumber& number, std::int64_t& value) {
    value = number.signed_digits();
    return number.scale == 0 && number.whole <= 18;
  }

  bool read(Float /*type*/, const PlainNumber& number, double& value) const {
    if (guards_zeros_ && number.scale > 1 && number.digits % 10 == 0) return false;
    if (!has_points_ || !to_float_quickly(number.digits, static_cast<int>(number.scale), value)) return false;
    value *= number.negative ? -1.0 : 1.0;
    if (late_zeros_) late_zeros_->see(number.scale, number.digits % 10 == 0);
    return true;
  }

  bool read(Decimal /*type*/, const PlainNumber& number, Int128& value) const {
    value = number.signed_digits();
    return has_points_ && number.scale == scale_ && number.whole + scale_ <= most_digits_;
  }

  // These cells must be padded.

  bool read(Date /*type*/, TextCell cell, std::int32_t& value) const {
    return is_iso_ && plain_time::read_date(cell, value);
  }

  bool read(Timestamp /*type*/, TextCell cell, std::int64_t& value) const {
    return is_iso_ && (plain_time::read_timestamp(cell, value) || keep(parse_timestamp(cell), value));
  }

  bool read(TimestampTz /*type*/, TextCell cell, std::int64_t& value) const {
    if (!is_iso_) return false;
    return plain_time::read_utc_timestamp(cell, value) ||
           (cell.ends_with('Z') && keep(parse_timestamptz(cell), value));
  }

 private:
  static bool keep(std::optional<std::int64_t> parsed, std::int64_t& value) {
    value = parsed.value_or(0);
    return parsed.has_value();
  }

  LateZeros* late_zeros_;
  unsigned scale_;
  unsigned most_digits_;
  bool has_points_;
  bool guards_zeros_;
  bool is_iso_;
};

}  // namespace weir
