// Making the nodes for everything but function calls. Each of these checks its operands' types, converts
// them where that is allowed, and otherwise throws a mistake.
#pragma once

#include "expressions/node.hpp"

namespace weir::expressions {

// ---- access.cpp

NodePtr column_at(const Schema& schema, std::size_t index);
/// A field of a struct, of each struct in a list, or of a JSON object.
NodePtr field_of(NodePtr value, const std::string& name);
NodePtr subscript(NodePtr value, NodePtr index);
NodePtr list_of(Nodes elements);
NodePtr struct_of(const std::vector<std::string>& names, Nodes values);

// ---- arithmetic.cpp

/// `symbol` is one of + - * / %.
NodePtr arithmetic(char symbol, NodePtr a, NodePtr b);

// ---- comparison.cpp

/// `symbol` is one of = == <> != < <= > >=.
NodePtr comparison(std::string_view symbol, NodePtr a, NodePtr b);
NodePtr is_distinct(NodePtr a, NodePtr b);
NodePtr is_in(NodePtr value, const Nodes& candidates);

// ---- logic.cpp

NodePtr all_of(Nodes conditions);
NodePtr any_of(Nodes conditions);
NodePtr negation(const NodePtr& condition);
NodePtr is_not_null(NodePtr value);
/// Each condition and its value, then the value for the remaining rows.
NodePtr first_true(Nodes cases);
NodePtr first_not_null(Nodes values);

}  // namespace weir::expressions
