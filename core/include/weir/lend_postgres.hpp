#pragma once

#include <libpq-fe.h>

#include <weir/context.hpp>

namespace weir {

/// Lets `postgres` steps use a connection through the option "connection": name. A run works inside a
/// savepoint, and never closes the connection or commits a transaction that is open on it.
inline void lend(Context& context, const std::string& name, PGconn* connection) {
  context.resources[{"PGconn/1", name}] = connection;
}

}  // namespace weir
