// Casts, and the conversions that happen without being asked for.
#pragma once

#include "expressions/node.hpp"

namespace weir::expressions {

inline bool is_time(Kind kind) {
  return kind == Kind::Date || kind == Kind::Timestamp || kind == Kind::TimestampTz;
}

/// A value that would change is a bad row. Throws a mistake where no value could be converted.
NodePtr cast(NodePtr value, const Type& to);
/// The same, with null for a value that would change.
NodePtr try_cast(NodePtr value, const Type& to);
/// A constant as one of another type, or nothing if it is no constant or would change.
NodePtr constant_as(const NodePtr& value, const Type& to);

/// A number as the nearest float.
NodePtr approximated(NodePtr number);

/// Throws a mistake unless the value is a bool or can stand for one.
NodePtr as_condition(const NodePtr& value);

/// A value that has no firm type of its own, made fit to meet one of type `other`: a null takes that type,
/// and constant text is read as a number, a time, a bool or JSON. Any other value is given back. Throws a
/// mistake where the text doesn't read as that.
NodePtr adapted(NodePtr value, const Type& other);

/// Converts values that stand in for each other, as the branches of a `case` do, to one type, and gives it.
Type unify(Nodes& values);

}  // namespace weir::expressions
