// Making a column fit a table's, or finding the values that don't.
#pragma once

#include "convert/convert.hpp"
#include "postgres/money.hpp"
#include "zones/wall_clock.hpp"

namespace weir::pg {

/// The type in which values of `from` are sent to a column of `to`, or nothing if none could fit. It is text,
/// whatever `to` is, where the server has to parse them.
std::optional<Type> wire_type(const Type& from, const PgType& to);

/// What a value's meaning depends on, besides its type.
struct Customs {
  const WallClock& clock;
  const MoneyStyle& money;
};

/// `column` in its wire_type(). The misfits are in no order, a row may have several, and their values in the
/// result are arbitrary.
Column fit(const Column& column, const PgType& to, const Customs& customs, std::vector<Misfit>& misfits);

}  // namespace weir::pg
