#pragma once

#include <sqlite3.h>

#include <weir/context.hpp>

namespace weir {

/// Lets `sqlite` steps use a connection through the option "connection": name. A run works inside a
/// savepoint, and never closes the connection or commits a transaction that is open on it.
inline void lend(Context& context, const std::string& name, sqlite3* connection) {
  context.resources[{"sqlite3/1", name}] = connection;
  // A connection is valid only in the copy of SQLite that made it, and this address tells the copies apart.
  context.resources[{"sqlite3.libversion/1", name}] = const_cast<char*>(sqlite3_libversion());
}

}  // namespace weir
